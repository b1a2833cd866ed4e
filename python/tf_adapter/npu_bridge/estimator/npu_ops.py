"""Programs import this so that sessions which name NpuOptimizer use the device."""
