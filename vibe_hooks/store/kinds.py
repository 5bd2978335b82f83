"""The kinds of record in the journal. Their spellings are stored, so none may change."""

# Spirals
AMEND = "amend"  # only read: release 0.1 wrote it
STEPS = "steps"
MUTE = "mute"
SPIRAL = "spiral"
SPIRAL_VERDICT = "spiral-verdict"
SPIRAL_OUTCOME = "spiral-outcome"
COMPARISON = "comparison"

# Agents
AGENT_SPIRAL = "agent-spiral"
AGENT_TURN = "agent-turn"
COMMAND_FAILURE = "command-failure"

# Sessions
SESSION_START = "session-start"
SESSION_IMPORT = "session-import"
SESSION_END = "session-end"
SESSION_AUTO = "session-auto"
SESSION_SETTLE = "session-settle"
SESSION_ABANDON = "session-abandon"
SESSION_ERROR = "session-error"
SESSION_RESOLUTION = "session-resolution"
SESSION_DEVIATION = "session-deviation"
SESSION_SURVEY = "session-survey"
SESSION_RATING = "session-rating"

# Research
BYPASS = "bypass"
GATE_FAILURE = "gate-failure"
REVIEW_SCORE = "review-score"
SPINE_STEP = "spine-step"
SPINE_SYNC = "spine-sync"

# Learnings
LEARNING_DISMISSAL = "learning-dismissal"
STUMBLE = "stumble"
