import subprocess
import sys

from harness.players import PATIENCE

INTERRUPTED_ASLEEP = """
import asyncio, signal, sys, threading
from aquarius_lan import loop

def interrupt():
    main = threading.main_thread().ident
    while not sys._current_frames()[main].f_code.co_name.endswith("select"):
        pass
    signal.raise_signal(signal.SIGINT)

async def idle():
    threading.Thread(target=interrupt, daemon=True).start()
    await asyncio.Future()

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    loop.run(idle())
except KeyboardInterrupt:
    sys.exit(130)
"""


def test_ctrl_c_wakes_a_loop_that_has_nothing_to_do():
    command = [sys.executable, "-c", INTERRUPTED_ASLEEP]
    assert subprocess.run(command, timeout=PATIENCE, check=False).returncode == 130
