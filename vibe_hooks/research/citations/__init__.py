"""The papers that a project cites: finding their ids, looking them up, and keeping the answers."""
