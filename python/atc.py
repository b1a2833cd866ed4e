#!/usr/bin/env python3
"""Converts an ONNX model into a file that aclmdlLoadFromFile runs with the installed operators."""

from __future__ import annotations

import argparse
import ctypes
import json
import os
import sys
from pathlib import Path
from typing import Any

TOOLKIT = Path(sys.argv[0]).resolve().parent.parent
FORMAT = 1
ONNX = 5
# From the numbers of onnx.TensorProto to those of ge::DataType.
DTYPES = {
    1: 0,
    2: 4,
    3: 2,
    4: 7,
    5: 6,
    6: 3,
    7: 9,
    9: 12,
    10: 1,
    11: 11,
    12: 8,
    13: 10,
    14: 16,
    15: 17,
    16: 27,
}


class BadInput(Exception):
    pass


def parse_shapes(text: str) -> dict[str, list[int]]:
    """From "x:8,16;y:16". A name may have colons of its own."""
    shapes = {}
    for entry in filter(str.strip, text.split(";")):
        name, _, dims = entry.strip().rpartition(":")
        try:
            shapes[name] = [int(dim) for dim in dims.split(",") if dim]
        except ValueError:
            raise BadInput(f"--input_shape has '{entry}', and takes NAME:DIM,DIM;NAME:DIM") from None
    return shapes


def describe_tensor(name: str, dtype: int, shape: list[int]) -> dict[str, Any]:
    if dtype not in DTYPES:
        raise BadInput(f"'{name}' has ONNX's data type {dtype}, which is not supported")
    if any(dim < 0 for dim in shape):
        raise BadInput(f"the shape of '{name}' is not fixed: give it with --input_shape")
    return {"name": name, "dtype": DTYPES[dtype], "shape": shape}


def describe_input(value: Any, shapes: dict[str, list[int]]) -> dict[str, Any]:
    tensor = value.type.tensor_type
    declared = [dim.dim_value if dim.HasField("dim_value") else -1 for dim in tensor.shape.dim]
    shape = shapes.get(value.name, declared if tensor.HasField("shape") else [-1])
    return describe_tensor(value.name, tensor.elem_type, shape)


def describe_attribute(node: Any, attribute: Any) -> dict[str, Any]:
    """As plugins expect it, with a single float as text."""
    fields = {
        attribute.FLOAT: lambda: {"f": repr(attribute.f)},
        attribute.INT: lambda: {"i": attribute.i},
        attribute.STRING: lambda: {"s": attribute.s.decode(errors="replace")},
        attribute.FLOATS: lambda: {"floats": list(attribute.floats)},
        attribute.INTS: lambda: {"ints": list(attribute.ints)},
        attribute.STRINGS: lambda: {"strings": [text.decode(errors="replace") for text in attribute.strings]},
    }
    if attribute.type not in fields:
        raise BadInput(f"the attribute {attribute.name} of {node.op_type} is no number or text")
    return {"name": attribute.name, "type": attribute.type, **fields[attribute.type]()}


def describe_node(node: Any, opsets: dict[str, int]) -> dict[str, Any]:
    domain = node.domain or "ai.onnx"
    if domain not in opsets:
        raise BadInput(f"{node.op_type} is of the domain {domain}, which the model does not import")
    return {
        "name": node.name or ",".join(node.output),
        "type": f"{domain}::{opsets[domain]}::{node.op_type}",
        "inputs": list(node.input),
        "outputs": list(node.output),
        "attributes": [describe_attribute(node, attribute) for attribute in node.attribute],
    }


def convert(file: Path, chip: str, shapes: dict[str, list[int]]) -> bytes:
    try:
        import onnx
        from google.protobuf.message import DecodeError
    except ImportError:
        raise BadInput(f"reading a model needs the package onnx, which {sys.executable} lacks") from None
    try:
        model = onnx.load(file, format="protobuf")
    except (DecodeError, onnx.checker.ValidationError) as error:
        raise BadInput(f"{file} is not an ONNX model: {error}") from None
    if not model.graph.output:
        raise BadInput(f"{file} has no outputs")

    constants = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        if node.op_type == "Constant" and [attribute.name for attribute in node.attribute] == ["value"]:
            constants[node.output[0]] = node.attribute[0].t
        else:
            nodes.append(node)
    inputs = [value for value in model.graph.input if value.name not in constants]
    if unknown := sorted(shapes.keys() - {value.name for value in inputs}):
        raise BadInput(f"--input_shape names '{unknown[0]}', which is no input of the model")
    opsets = {opset.domain or "ai.onnx": opset.version for opset in model.opset_import}
    header = {
        "belay_model": FORMAT,
        "chip": chip,
        "inputs": [describe_input(value, shapes) for value in inputs],
        "constants": [
            describe_tensor(name, one.data_type, list(one.dims)) for name, one in constants.items()
        ],
        "nodes": [describe_node(node, opsets) for node in nodes],
        "outputs": [value.name for value in model.graph.output],
    }
    data = (onnx.numpy_helper.to_array(tensor).tobytes() for tensor in constants.values())
    return b"".join([json.dumps(header).encode(), b"\n", *data])


def check_loading(converted: bytes) -> None:
    """Has the plugins map every node, and infers every shape."""
    belay = ctypes.CDLL(str(TOOLKIT / "lib64/libbelay.so"))
    model_id = ctypes.c_uint32()
    if belay.aclmdlLoadFromMem(converted, ctypes.c_size_t(len(converted)), ctypes.byref(model_id)) != 0:
        raise BadInput("the model was not converted")


def run(options: argparse.Namespace) -> None:
    if options.singleop:
        options.singleop.read_bytes()
        print("atc: Belay finds single operators by name, so no model was written")
        return
    if options.framework != ONNX:
        raise BadInput(f"Belay converts only ONNX models: pass --framework={ONNX}")
    if not (options.model and options.output and options.soc_version):
        raise BadInput("--model, --output and --soc_version are required")
    converted = convert(options.model, options.soc_version, parse_shapes(options.input_shape))
    check_loading(converted)
    output = Path(options.output + ".om")
    output.parent.mkdir(parents=True, exist_ok=True)
    partial = output.with_name(f"{output.name}.{os.getpid()}")
    partial.write_bytes(converted)
    partial.replace(output)
    print(f"Wrote {output}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="atc", description=__doc__, allow_abbrev=False)
    parser.add_argument("--model", type=Path, help="the .onnx file")
    parser.add_argument("--framework", type=int, help=f"{ONNX}, for ONNX")
    parser.add_argument("--output", help="the file to write, without its ending .om")
    parser.add_argument("--soc_version", help="the chip")
    parser.add_argument("--input_shape", default="", help='shapes that the model leaves open: "x:8,16;y:16"')
    parser.add_argument("--input_format", help="has no effect: tensors are ND")
    parser.add_argument("--singleop", type=Path, help="a list of single operators, which need no model")
    options, others = parser.parse_known_args()
    for option in others:
        print(f"atc: warning: {option} has no effect in Belay", file=sys.stderr)
    try:
        run(options)
    except (BadInput, OSError) as error:
        sys.exit(f"atc: error: {error}")


if __name__ == "__main__":
    main()
