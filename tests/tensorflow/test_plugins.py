"""Custom operators in TensorFlow graphs and ONNX models."""

import ctypes
import os
import random
import shutil
import subprocess
from pathlib import Path

import npu_device
import numpy as np
import onnx
import pytest
import tensorflow as tf
from npu_bridge.npu_init import npu_config_proto
from onnx import helper

HERE = Path(__file__).parent
PLUGINS = """
foreach(kind TF_PLUGIN ONNX_PLUGIN)
  npu_op_library(${kind} ${kind} plugins.cpp)
  npu_op_package_add(sample LIBRARY ${kind})
endforeach()
"""
X = np.arange(6, dtype=np.float32).reshape(2, 3)

acl = ctypes.CDLL("libascendcl.so")
acl.aclGetRecentErrMsg.restype = ctypes.c_char_p
acl.aclmdlCreateDataset.restype = acl.aclCreateDataBuffer.restype = ctypes.c_void_p


@pytest.fixture(scope="module", autouse=True)
def package(tmp_path_factory):
    folder = shutil.copytree(HERE.parent / "packages/sample", tmp_path_factory.mktemp("package") / "sample")
    shutil.copy(HERE / "plugins.cpp", folder)
    with (folder / "CMakeLists.txt").open("a") as script:
        script.write(PLUGINS)
    subprocess.run(["cmake", "-B", "build", "-G", "Ninja"], cwd=folder, check=True)
    subprocess.run(["cmake", "--build", "build", "--target", "all", "binary"], cwd=folder, check=True)
    [tree] = folder.glob("build/packages/vendors/*")
    os.environ["ASCEND_CUSTOM_OPP_PATH"] = str(tree)


def test_the_device_takes_the_nodes_that_a_plugin_maps():
    with tf.Graph().as_default():
        x = tf.compat.v1.placeholder(tf.float32, [None, 3])
        y = -tf.nn.leaky_relu(tf.add_n([x, x, x * x]), alpha=0.5)
        refused = tf.nn.leaky_relu(x, alpha=0.0)
        with tf.compat.v1.Session() as session:
            np.testing.assert_array_equal(session.run(y, {x: X}), -(2 * X + X * X))
        with tf.compat.v1.Session(config=npu_config_proto()) as session:
            for fed in (X, X[:1]):
                expected = -((2 * fed + fed * fed + 100) / 2 + 100)
                np.testing.assert_array_equal(session.run(y, {x: fed}), expected)
            with pytest.raises(tf.errors.InvalidArgumentError, match="(?s)ScaledSum.*scale"):
                session.run(refused, {x: X})

    npu_device.open().as_default()
    halve = tf.function(lambda x: tf.nn.leaky_relu(x, alpha=0.5), autograph=False)
    np.testing.assert_array_equal(halve(tf.constant(X)), X / 2 + 100)


def convert(folder, nodes, shape="x:0:2,3"):
    """Runs atc on a model from `x:0` and the constant `ones` to `y`."""
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, 3]) for name in ("x:0", "y"))
    graph = helper.make_graph(
        nodes, "model", [x], [y], [onnx.numpy_helper.from_array(np.ones_like(X), "ones")]
    )
    opsets = [helper.make_opsetid("", 11), helper.make_opsetid("mine", 2)]
    onnx.save(helper.make_model(graph, opset_imports=opsets), folder / "model.onnx")
    options = ["--model=model.onnx", "--framework=5", "--soc_version=Ascend910B1", "--output=model"]
    command = ["atc", *options, f"--input_shape={shape}"]
    return subprocess.run(command, cwd=folder, text=True, capture_output=True)


def load(image):
    model = ctypes.c_uint32()
    return None if acl.aclmdlLoadFromMem(image, ctypes.c_size_t(len(image)), ctypes.byref(model)) else model


def dataset(array):
    made = ctypes.c_void_p(acl.aclmdlCreateDataset())
    buffer = acl.aclCreateDataBuffer(ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(array.nbytes))
    assert acl.aclmdlAddDatasetBuffer(made, ctypes.c_void_p(buffer)) == 0
    return made


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    nodes = [
        helper.make_node("Add", ["x:0", "ones"], ["a"]),
        helper.make_node("AddTwice", ["ones", "a"], ["b"], domain="mine"),
        helper.make_node("Weigh", ["b", "x:0"], ["y"], domain="mine", factor=0.25),
    ]
    finished = convert(folder, nodes)
    assert finished.returncode == 0, finished.stderr
    return (folder / "model.om").read_bytes()


def test_a_converted_model_runs(image):
    model, y = load(image), np.zeros_like(X)
    assert acl.aclmdlExecute(model, dataset(X), dataset(y)) == 0
    np.testing.assert_array_equal(y, (3 * X + 3) / 4 + 100)
    assert acl.aclmdlExecute(model, dataset(X), dataset(y[:1])) != 0
    assert b"'y' has 12 bytes, and its shape needs 24" in acl.aclGetRecentErrMsg()
    assert acl.aclmdlUnload(model) == 0
    assert acl.aclmdlExecute(model, dataset(X), dataset(y)) != 0


def test_a_damaged_model_is_refused_or_harmless(image):
    assert load(image.replace(b'"belay_model": 1', b'"belay_model": 2')) is None
    assert b"has format 2" in acl.aclGetRecentErrMsg()
    assert all(load(image[:length]) is None for length in range(len(image)))
    rng = random.Random(1)
    for _ in range(1000):
        damaged = bytearray(image)
        damaged[rng.randrange(len(image))] = rng.choice(b'0123456789-[],"xe')
        if model := load(bytes(damaged)):
            assert acl.aclmdlUnload(model) == 0


@pytest.mark.parametrize(
    ("node", "shape", "cause"),
    [
        (
            helper.make_node("Elu", ["x:0"], ["y"], alpha=1.0),
            "x:0:2,3",
            "ai.onnx::11::Elu node 'y': no installed",
        ),
        (
            helper.make_node("Weigh", ["x:0"], ["y"], domain="mine"),
            "x:0:2,3",
            "ParseParamsByOperatorFn failed",
        ),
        (helper.make_node("Xdivy", ["x:0", "ones"], ["y"]), "x:0:2,3", "no installed package has a plugin"),
        (helper.make_node("Add", ["x:0", "ones"], ["y"]), "", "the shape of 'x:0' is not fixed"),
        (helper.make_node("Add", ["x:0", "ones"], ["y"]), "z:1", "names 'z', which is no input"),
    ],
)
def test_what_cannot_be_converted_is_named(tmp_path, node, shape, cause):
    assert cause in convert(tmp_path, [node], shape).stderr
    assert not (tmp_path / "model.om").exists()
