#pragma once

// A TensorFlow or ONNX model, before its nodes are mapped to operators.

#include <string>

#include "belay/graph/description.h"
#include "register/register.h"

namespace belay {

struct FrameworkModel {
  struct Tensor {
    std::string name;
    TensorView view;
  };
  struct Node {
    std::string name;
    std::string type;                 // As plugins name it: "AddV2", or "ai.onnx::11::Add".
    std::vector<std::string> inputs;  // An empty name is an optional input that is left out.
    std::vector<std::string> outputs;
    std::map<ge::AscendString, Attribute> attributes;
  };

  domi::FrameworkType framework;
  std::vector<Tensor> inputs;
  std::vector<Tensor> constants;
  std::vector<Node> nodes;  // Each after those that it reads.
  std::vector<std::string> outputs;
};

// Maps the nodes with the installed packages' plugins. Throws an Error that names a node that it cannot map.
GraphDescription describe_model(const FrameworkModel& model);

}  // namespace belay
