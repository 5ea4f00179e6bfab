// Faster reading for OpenCASCADE's STEP lexer.
#pragma once

#include <istream>

// While one of these exists, the lexer must be reading this stream, and takes it in large pieces.
class BulkInput {
  public:
    explicit BulkInput(std::istream &stream);
    ~BulkInput();
    BulkInput(const BulkInput &) = delete;
    BulkInput &operator=(const BulkInput &) = delete;
};
