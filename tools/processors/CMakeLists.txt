foreach(folder texture/blocks texture model raw builtin)
    add_subdirectory(${folder})
endforeach()
