// Shift's tiling lies in this folder, and has no use for this function.
float DefinedByAThirdOperator();
float Unneeded() { return DefinedByAThirdOperator(); }
