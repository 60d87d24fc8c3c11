# Writes OUTPUT, a source file that defines galley::NAME_code_hash from the content of FILES.
# Line ends are left out of it, so that checkouts on different systems share a cache.

set(hashes)
foreach(file IN LISTS FILES)
    file(READ ${file} text)
    string(REPLACE "\r" "" text "${text}")
    string(SHA256 hash "${text}")
    string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace galley {
extern const std::string_view ${NAME}_code_hash = \"${hash}\";
}
")
