"""What a claim rests on: its reviews, files and figures, and the pins that hold them."""
