from vibe_hooks.research.notebook import Notebook

Case = Notebook
