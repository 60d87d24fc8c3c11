foreach(folder texture/blocks texture/images texture texture_documents model data scene raw builtin)
    add_subdirectory(${folder})
endforeach()
