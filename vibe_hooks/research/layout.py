"""The names of a research folder and its files. Any hook can afford to import it."""

FOLDER = ".vibe-science"
LEDGER = "CLAIM-LEDGER.md"
STATE = "STATE.md"
STATE_LINES = 100
TREE = "TREE-STATE.json"
PROGRESS = "PROGRESS.md"
SEEDS = "SERENDIPITY.md"
SPINE = "SPINE.md"
MAX_ACTION_LENGTH = 500  # of an entry in the spine
REGISTER = "ASSUMPTION-REGISTER.md"
DOMAIN_CONFIGS = ("domain-config.yaml", "domain-config.yml", "domain-config.json")

#: As `loosely` spells them.
LEDGER_NAMES = ("claim-ledger.md", "claims-ledger.md", "claimledger.md", "claim-ledger.markdown")


def loosely(name: str) -> str:
    """Names match in any letter case, and with `_` or a space for `-`."""
    if not name.isascii():
        import unicodedata

        name = unicodedata.normalize("NFC", name)
    return name.lower().replace("_", "-").replace(" ", "-")
