// OpenCASCADE builds its STEP lexer for interactive use: it asks for one byte at a time, and after each it
// scans the token again from the start. That is a fifth of the time of opening a file. The method that it
// asks is exported, so this definition takes its place, and fills the buffer by calling the original. With a
// version that has no such method, it is never called.
#include <dlfcn.h>

class __attribute__((visibility("default"))) stepFlexLexer {
    int LexerInput(char *buffer, int size);
};

// Returns the count of bytes, which is 0 at the end, or -1 for an error.
int stepFlexLexer::LexerInput(char *buffer, int size) {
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
