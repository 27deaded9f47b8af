"""The sizes past which input is refused."""

MAX_FILE_BYTES = 200 * 2**20
MAX_JSON_BYTES = 50 * 2**20  # parsed, it takes many times its size
MAX_UNPACKED_BYTES = 2**30
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_WEIGHTS = 200
MAX_DEGREE = 20
MAX_STEPS = 10_000_000
MAX_CELLS = 100_000_000  # rows × weights: powers can multiply a file that is itself allowed
MAX_WORK = 20_000_000_000  # steps × rows per step × weights
MAX_MAGNITUDE = 1e150  # a sum of MAX_ROWS squares still fits in a float
MAX_LOG_LINES = 200_000
MAX_LOG_CHARACTERS = 20_000_000
MAX_REVIEWED_WEIGHTS = 20
