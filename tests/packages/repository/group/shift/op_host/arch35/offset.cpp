float OffsetOfThe950() { return 100; }
