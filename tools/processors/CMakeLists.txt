foreach(folder texture/blocks texture/images texture model raw builtin)
    add_subdirectory(${folder})
endforeach()
