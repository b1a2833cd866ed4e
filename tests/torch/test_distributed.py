import subprocess
import sys
from pathlib import Path


def test_collectives_and_data_parallel_training_on_two_ranks(tmp_path):
    script = Path(__file__).with_name("distributed_rank.py")
    subprocess.run(
        ["belay", "run", "-n", "2", "--", sys.executable, script, tmp_path / "store"], check=True, timeout=600
    )
