"""Prints the first preset of a CMakePresets.json as -D options, for msopgen projects' build.sh."""

import json
import sys
from pathlib import Path


def options_of(file: Path) -> list[str]:
    preset = json.loads(file.read_text(encoding="utf-8-sig"))["configurePresets"][0]
    options = []
    for name, setting in preset.get("cacheVariables", {}).items():
        value = setting["value"] if isinstance(setting, dict) else setting
        options.append(f"-D{name}={value}".replace("${sourceDir}", str(file.resolve().parent)))
    return options


if __name__ == "__main__":
    print(*options_of(Path(sys.argv[1])))
