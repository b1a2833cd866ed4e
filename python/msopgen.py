#!/usr/bin/env python3
"""Writes an operator project from a description in JSON: CMake files, definitions and empty kernels."""

from __future__ import annotations

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

TOOLKIT = Path(sys.argv[0]).resolve().parent.parent

DTYPE_SYNONYMS = {"fp16": "float16", "half": "float16", "fp32": "float", "float32": "float"}
DTYPE_SYNONYMS |= {"bfloat16": "bf16", "float64": "double"}
ATTRIBUTE_KINDS = {"bool": "Bool", "int": "Int", "float": "Float", "string": "String", "str": "String"}
ATTRIBUTE_KINDS |= {"listbool": "ListBool", "listint": "ListInt", "listfloat": "ListFloat"}
ATTRIBUTE_KINDS |= {"listlistint": "ListListInt"}
FAMILIES = ("ascend910b", "ascend910_93", "ascend950")

TILING_HEADER = """\
#pragma once

#include <cstdint>

struct {type}TilingData {{
  uint32_t size;
}};
"""

KERNEL = """\
#include "{stem}_tiling.h"
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void {stem}({parameters}) {{
  REGISTER_TILING_DEFAULT({type}TilingData);
  GET_TILING_DATA(tilingData, tiling);
  // Compute the outputs here.
}}
"""

HOST = """\
#include "../op_kernel/{stem}_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {{
static ge::graphStatus TilingFunc(gert::TilingContext* context) {{
  auto* tiling = context->GetTilingData<{type}TilingData>();
  tiling->size = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  context->SetBlockDim(8);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}}
}}  // namespace optiling

namespace ge {{
static graphStatus InferShape(gert::InferShapeContext* context) {{
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return GRAPH_SUCCESS;
}}

static graphStatus InferDataType(gert::InferDataTypeContext* context) {{
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}}
}}  // namespace ge

namespace ops {{
class {type} : public OpDef {{
 public:
  explicit {type}(const char* name) : OpDef(name) {{
    {statements}
    this->SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
    this->AICore().SetTiling(optiling::TilingFunc){configs};
  }}
}};

OP_ADD({type});
}}  // namespace ops
"""

TENSORFLOW_PLUGIN = """\
#include "register/register.h"

namespace domi {{
REGISTER_CUSTOM_OP("{type}")
    .FrameworkType(TENSORFLOW)
    .OriginOpType("{type}")  // Its name in TensorFlow.
    .ParseParamsByOperatorFn(AutoMappingByOpFn);
}}  // namespace domi
"""


class BadInput(Exception):
    pass


def identifier(value: object, noun: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[A-Za-z_]\w*", value, re.ASCII):
        raise BadInput(f"{noun} is {json.dumps(value)}, and must be a C++ identifier")
    return value


def objects(value: object, noun: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(member, dict) for member in value):
        raise BadInput(f"{noun} must be a list of objects")
    return value


def enumerators(prefix: str, given: object, noun: str) -> list[str]:
    """The members of ge::DataType or ge::Format that a port lists."""
    table = (TOOLKIT / "include/belay/operator/type_tables.h").read_text()
    known = {name.lower(): name for name in re.findall(r"X\((\w+)[,)]", table)}
    names = []
    for word in given if isinstance(given, list) else str(given).split(","):
        plain = str(word).strip().lower()
        if (name := known.get(DTYPE_SYNONYMS.get(plain, plain))) is None:
            raise BadInput(f"{noun} has {json.dumps(word)}, which is unknown")
        names.append(f"ge::{prefix}_{name}")
    return names


def presence(part: dict[str, Any], *allowed: str) -> str:
    given = str(part.get("param_type", "required")).lower()
    if given not in allowed:
        raise BadInput(
            f"the param_type of {part['name']} is {given}, and must be one of {', '.join(allowed)}"
        )
    return given.upper()


def port_statement(side: str, port: dict[str, Any]) -> str:
    name = identifier(port.get("name"), "a port's name")
    dtypes = enumerators("DT", port.get("type"), f"the type of {name}")
    formats = enumerators("FORMAT", port.get("format", "ND"), f"the format of {name}")
    if len(formats) not in (1, len(dtypes)):
        raise BadInput(f"{name} has {len(dtypes)} types and {len(formats)} formats")
    calls = [
        f'this->{side}("{name}")',
        f"ParamType({presence(port, 'required', 'optional', 'dynamic')})",
        f"DataType({{{', '.join(dtypes)}}})",
        f"Format({{{', '.join(formats * (len(dtypes) // len(formats)))}}});",
    ]
    return "\n        .".join(calls)


def literal(value: object) -> str:
    if isinstance(value, list):
        return "{" + ", ".join(map(literal, value)) + "}"
    return json.dumps(value, ensure_ascii=False)


def attribute_statement(attribute: dict[str, Any]) -> str:
    name = identifier(attribute.get("name"), "an attribute's name")
    kind = ATTRIBUTE_KINDS.get(str(attribute.get("type")).lower().replace("_", ""))
    if kind is None:
        raise BadInput(f"the type of {name} must be one of {', '.join(ATTRIBUTE_KINDS)}")
    default = attribute.get("default_value", "")
    if isinstance(default, str) and default and kind != "String":
        try:
            default = json.loads(default.lower())
        except ValueError:
            raise BadInput(f"the default_value of {name} is not of type {kind}") from None
    value = "" if default in ("", None) else literal(default)
    return f'this->Attr("{name}").AttrType({presence(attribute, "required", "optional")}).{kind}({value});'


def operator_files(operator: dict[str, Any], units: list[str], framework: str | None) -> dict[str, str]:
    name = identifier(operator.get("op"), '"op"')
    type_name = "".join(word[:1].upper() + word[1:] for word in name.split("_"))
    stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", type_name).lower()
    inputs, outputs, attributes = (
        objects(operator.get(key, []), key) for key in ("input_desc", "output_desc", "attr")
    )
    if not inputs or not outputs:
        raise BadInput(f"{name} needs an input_desc and an output_desc")
    statements = [port_statement("Input", port) for port in inputs]
    statements += [port_statement("Output", port) for port in outputs]
    statements += map(attribute_statement, attributes)

    parameters = [port["name"] for port in inputs]
    parameters += [port["name"] + "_ref" * (port["name"] in parameters) for port in outputs]
    fields = {
        "type": type_name,
        "stem": stem,
        "statements": "\n    ".join(statements),
        "configs": "".join(f'.AddConfig("{unit}")' for unit in units),
        "parameters": ", ".join(f"GM_ADDR {one}" for one in [*parameters, "workspace", "tiling"]),
    }
    files = {
        f"op_host/{stem}.cpp": HOST.format(**fields),
        f"op_kernel/{stem}.cpp": KERNEL.format(**fields),
        f"op_kernel/{stem}_tiling.h": TILING_HEADER.format(**fields),
    }
    if framework in ("tf", "tensorflow"):
        files[f"framework/tf_plugin/tensorflow_{stem}_plugin.cc"] = TENSORFLOW_PLUGIN.format(**fields)
    return files


def project_files(units: list[str]) -> dict[str, str]:
    variables = {
        "CMAKE_BUILD_TYPE": "Release",
        "ASCEND_COMPUTE_UNIT": ";".join(units),
        "vendor_name": "customize",
    }
    preset = {
        "name": "default",
        "generator": "Unix Makefiles",
        "binaryDir": "${sourceDir}/build_out",
        "cacheVariables": {name: {"type": "STRING", "value": value} for name, value in variables.items()},
    }
    templates = TOOLKIT / "share/templates/project"
    files = {str(file.relative_to(templates)): file.read_text() for file in templates.rglob("*.*")}
    return files | {
        "CMakePresets.json": json.dumps({"version": 1, "configurePresets": [preset]}, indent=2) + "\n"
    }


def family_of(compute_unit: str) -> str:
    for family in FAMILIES:
        if compute_unit.strip().lower().startswith(f"ai_core-{family}"):
            return family
    raise BadInput(f"-c is {compute_unit}. Belay has ai_core-CHIP, for chips of {', '.join(FAMILIES)}")


def generate(options: argparse.Namespace) -> None:
    units = list(dict.fromkeys(map(family_of, options.compute_unit.split(","))))
    try:
        operators = objects(json.loads(options.input.read_bytes()), str(options.input))
    except ValueError as error:
        raise BadInput(f"{options.input} is not JSON: {error}") from None
    operators = [one for one in operators if options.operator in (None, one.get("op"))]
    if not operators:
        raise BadInput(f"{options.input} does not describe {options.operator or 'any operator'}")

    files = project_files(units) if options.mode == 0 else {}
    if options.mode == 1 and not (options.output / "op_host").is_dir():
        raise BadInput(f"{options.output} is no project, so `-m 1` cannot add to it")
    for operator in operators:
        more = operator_files(operator, units, options.framework)
        if more.keys() & files.keys():
            raise BadInput(f"{options.input} describes {operator['op']} twice")
        files |= more
    if taken := [name for name in files if (options.output / name).exists()]:
        raise BadInput(f"{options.output / taken[0]} exists already. `-m 1` adds an operator to a project")
    for name, text in files.items():
        (options.output / name).parent.mkdir(parents=True, exist_ok=True)
        (options.output / name).write_text(text, encoding="utf-8")
        if name.endswith(".sh"):
            (options.output / name).chmod(0o755)
    print(f"Wrote {', '.join(operator['op'] for operator in operators)} into {options.output}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="msopgen", description=__doc__)
    parser.add_argument("command", choices=["gen"])
    parser.add_argument("-i", "--input", type=Path, required=True, help="the description")
    parser.add_argument("-c", "--compute_unit", required=True, help="ai_core-CHIP, or several with commas")
    parser.add_argument("-out", "--output", type=Path, default=Path(), help="the project's folder")
    parser.add_argument("-m", "--mode", type=int, choices=[0, 1], default=0, help="1 adds to a project")
    parser.add_argument("-op", "--operator", help="only this one of the description's operators")
    parser.add_argument("-lan", "--language", type=str.lower, choices=["cpp"])
    parser.add_argument("-f", "--framework", type=str.lower, help="tf adds a plugin for TensorFlow")
    try:
        generate(parser.parse_args())
    except (BadInput, OSError) as error:
        sys.exit(f"msopgen: error: {error}")


if __name__ == "__main__":
    main()
