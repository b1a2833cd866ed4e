"""The driver of `belay test`: makes cases from an operator's definition, and compares it with a reference."""
