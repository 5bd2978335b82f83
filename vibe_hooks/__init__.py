"""Git hooks for people who code or do research with an AI assistant.

The public surface is the command line; every module here is internal.
"""

__version__ = "0.3.0"
