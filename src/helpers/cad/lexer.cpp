// OpenCASCADE builds its STEP lexer for interactive use: it asks for one byte at a time, and after each it
// scans the token again from the start. That is a fifth of the time of opening a file. The method that it
// asks is exported, so this definition takes its place. With a version that has no such method, it is never
// called.
#include "helpers/cad/lexer.h"

#include <dlfcn.h>

namespace {
std::istream *bulk_stream = nullptr;
}

BulkInput::BulkInput(std::istream &stream) { bulk_stream = &stream; }
BulkInput::~BulkInput() { bulk_stream = nullptr; }

class __attribute__((visibility("default"))) stepFlexLexer {
    int LexerInput(char *buffer, int size);
};

// Returns the count of bytes, which is 0 at the end, or -1 for an error.
int stepFlexLexer::LexerInput(char *buffer, int size) {
    if (bulk_stream) return bulk_stream->read(buffer, size).bad() ? -1 : int(bulk_stream->gcount());
    // The files that an assembly refers to are opened by OpenCASCADE itself.
    using Method = int(stepFlexLexer *, char *, int);
    static auto *const original =
        reinterpret_cast<Method *>(dlsym(RTLD_NEXT, "_ZN13stepFlexLexer10LexerInputEPci"));
    int count = 0;
    while (count < size) {
        int more = original(this, buffer + count, size - count);
        if (more <= 0) return more < 0 ? more : count;
        count += more;
    }
    return count;
}
