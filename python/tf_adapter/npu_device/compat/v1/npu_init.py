from npu_bridge.npu_init import *  # noqa: F403
