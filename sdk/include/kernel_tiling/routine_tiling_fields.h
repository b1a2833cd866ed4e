// The fields of the high-level library's tiling structs. Programs read them, and fill them from files, so
// their names and order are the vendor's. U is a uint32_t field, and F one of another type.
#pragma once

// clang-format off
#define BELAY_SOFTMAX_TILING_FIELDS(U, F) \
  U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) \
  U(reduceM) U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)

#define BELAY_BATCH_NORM_TILING_FIELDS(U, F) \
  U(originalBLength) U(meanVarSize) U(meanTmpTensorPos) U(varianceTmpTensorPos) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputTailSize) \
  U(inputTailPos) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(shCurLength) \
  F(float, firstDimValueBack) U(castHalfRepStride) U(shCurLengthBlockNum) U(castHalfOutRepStride)

#define BELAY_DEEP_NORM_TILING_FIELDS(U, F) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) \
  U(inputRoundSize) U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) \
  U(meanVarTailPos) U(bshCurLength) U(bsCurLength) F(float, lastDimValueBack)

#define BELAY_GROUP_NORM_TILING_FIELDS(U, F) \
  U(n) U(c) U(hw) U(g) U(d) U(hwAlignSize) U(dhwAlignSize) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) \
  U(inputRoundSize) U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) \
  U(meanVarTailPos) U(bshCurLength) U(bsCurLength) F(float, factor) F(bool, smallShape)

#define BELAY_LAYER_NORM_GRAD_BETA_TILING_FIELDS(U, F) \
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(bshLength) U(bsLength) \
  U(oneCalSize) U(numberOfTmpBuf) U(loopRound) U(inputTailSize) U(inputTailPos) U(bsTailSize) \
  U(bshCurLength) U(bsCurLength) U(gammaTempTensorPos) U(betaTempTensorPos) U(inputDyTmpTensorPos) \
  U(resForGammaTmpTensorPos) U(reserved)

#define BELAY_LAYER_NORM_GRAD_TILING_FIELDS(U, F) \
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(oneCalSize) U(nohCalSize) \
  U(loopNum) U(tailSize) U(nohTailSize) U(tmpTensorBSHPos) U(tmpTensorBSHSize) U(pdVarTensorPos) \
  U(pdVarTensorSize) U(pdMeanTensorPos) U(pdMeanTensorSize) U(x1TensorPos) U(x1TensorSize) U(x2TensorPos) \
  U(x2TensorSize) U(x3TensorPos) U(x3TensorSize) U(tmpTensorPos) U(tmpTensorSize) U(tmpTensor1Pos) \
  U(tmpTensor1Size) U(tmpTensor2Pos) U(tmpTensor2Size) U(lastDimValueBack) U(lastDimValueBackMulTwo)

#define BELAY_LAYER_NORM_TILING_FIELDS(U, F) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) \
  U(inputRoundSize) U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) \
  U(meanVarTailPos) U(bshCurLength) U(bsCurLength) F(float, lastDimValueBack)

#define BELAY_LAYER_NORM_SEPARATE_TILING_FIELDS(U, F) \
  U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) F(float, k2Rec) F(float, k2RRec) \
  U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) U(varianceTmpTensorPos) U(varianceTmpTensorSize) \
  U(tmpBufSize) U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) \
  U(inputRoundSize) U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) \
  U(meanVarTailPos) U(arCurLength) U(aCurLength) F(float, rValueBack)

#define BELAY_RMS_NORM_TILING_FIELDS(U, F) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) F(float, reciprocalOfHLength) U(mainBshLength) \
  U(mainBsLength) U(mainBsLengthAlign) U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)

#define BELAY_UNPAD_TILING_FIELDS(U, F) \
  U(srcHeight) U(srcWidth) U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) U(tmpBuffer2Offset) U(widthTiling) \
  U(widthFractal) U(widthFractalTail)

#define BELAY_PAD_TILING_FIELDS(U, F) \
  U(srcHeight) U(srcWidth) U(srcOriWidth) U(widthWithoutLastBlock) U(blocksPerRow) U(heightTiling) \
  U(heightFractal) U(heightFractalTail) U(mainLoopOffset) U(tailBlockOffset) U(tmpBuffer1BlockNum) \
  U(tmpBuffer1RowNum) U(tmpBuffer2Offset) U(widthTiling) U(widthFractal) U(widthFractalTail) \
  U(widthFractalTailAlingned) U(brcbTiling) U(brcbFractal) U(brcbFractalTail) U(maxRepeatTimes) \
  U(brcbTilingRepeatTimes) U(brcbTilingRepeatTimesTail) U(brcbFractalTailRepeatTimes) \
  U(brcbFractalTailRepeatTimesTail) U(reserved)

#define BELAY_TOPK_TILING_FIELDS(U, F) \
  F(int32_t, tmpLocalSize) F(int32_t, allDataSize) F(int32_t, innerDataSize) U(sortRepeat) \
  F(int32_t, mrgSortRepeat) F(int32_t, kAlignFourBytes) F(int32_t, kAlignTwoBytes) F(int32_t, maskOffset) \
  F(int32_t, maskVreducev2FourBytes) F(int32_t, maskVreducev2TwoBytes) F(int32_t, mrgSortSrc1offset) \
  F(int32_t, mrgSortSrc2offset) F(int32_t, mrgSortSrc3offset) F(int32_t, mrgSortTwoQueueSrc1Offset) \
  F(int32_t, mrgFourQueueTailPara1) F(int32_t, mrgFourQueueTailPara2) F(int32_t, srcIndexOffset) \
  U(copyUbToUbBlockCount) F(int32_t, topkMrgSrc1MaskSizeOffset) F(int32_t, topkNSmallSrcIndexOffset) \
  U(vreduceValMask0) U(vreduceValMask1) U(vreduceIdxMask0) U(vreduceIdxMask1) \
  F(uint16_t, vreducehalfValMask0) F(uint16_t, vreducehalfValMask1) F(uint16_t, vreducehalfValMask2) \
  F(uint16_t, vreducehalfValMask3) F(uint16_t, vreducehalfValMask4) F(uint16_t, vreducehalfValMask5) \
  F(uint16_t, vreducehalfValMask6) F(uint16_t, vreducehalfValMask7)

#define BELAY_CONFUSION_TRANSPOSE_TILING_FIELDS(U, F) \
  U(param0) U(param1) U(param2) U(param3) U(param4) U(param5) U(param6) U(param7) U(param8) U(param9) \
  U(param10) U(param11) U(param12) U(param13) U(param14) U(param15) U(param16) U(param17)

#define BELAY_FOR_EACH_ROUTINE_TILING(X) \
  X(BatchNormTiling, BELAY_BATCH_NORM_TILING_FIELDS) \
  X(ConfusionTransposeTiling, BELAY_CONFUSION_TRANSPOSE_TILING_FIELDS) \
  X(DeepNormTiling, BELAY_DEEP_NORM_TILING_FIELDS) \
  X(GroupNormTiling, BELAY_GROUP_NORM_TILING_FIELDS) \
  X(LayerNormGradBetaTiling, BELAY_LAYER_NORM_GRAD_BETA_TILING_FIELDS) \
  X(LayerNormGradTiling, BELAY_LAYER_NORM_GRAD_TILING_FIELDS) \
  X(LayerNormSeparateTiling, BELAY_LAYER_NORM_SEPARATE_TILING_FIELDS) \
  X(LayerNormTiling, BELAY_LAYER_NORM_TILING_FIELDS) \
  X(LogSoftMaxTiling, BELAY_SOFTMAX_TILING_FIELDS) \
  X(PadTiling, BELAY_PAD_TILING_FIELDS) \
  X(RmsNormTiling, BELAY_RMS_NORM_TILING_FIELDS) \
  X(SoftMaxTiling, BELAY_SOFTMAX_TILING_FIELDS) \
  X(TopkTiling, BELAY_TOPK_TILING_FIELDS) \
  X(UnPadTiling, BELAY_UNPAD_TILING_FIELDS)
// clang-format on
