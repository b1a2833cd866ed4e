"""The op library, as TensorFlow's operations and as C functions."""

import ctypes
import os

import tensorflow as tf

PATH = os.path.join(os.environ["ASCEND_HOME_PATH"], "lib64/libtf_adapter.so")
ops = tf.load_op_library(PATH)
functions = ctypes.CDLL(PATH)
functions.aclGetRecentErrMsg.restype = ctypes.c_char_p


def call(name: str, *arguments: object) -> None:
    if getattr(functions, name)(*arguments) != 0:
        raise ValueError(functions.aclGetRecentErrMsg().decode())
