// Prints a line for each built-in processor: its name, its extensions and its runtime types, with
// tabs between the three and a space after each word.

#include "processors/builtin/builtin.h"

#include <iostream>

int main() {
    for (const galley::Handler& handler : galley::builtin_handlers()) {
        std::cout << handler.name << '\t';
        for (const auto* extensions : {&handler.extensions, &handler.shared_extensions}) {
            for (const std::string_view extension : *extensions) std::cout << extension << ' ';
        }
        std::cout << '\t';
        for (const galley::AssetType& type : handler.types) std::cout << type.code.text() << ' ';
        std::cout << '\n';
    }
}
