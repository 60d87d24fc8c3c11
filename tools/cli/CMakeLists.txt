galley_layer(cli USES cook_queries cook_edits builtin PRIVATE CLI11::CLI11)
foreach(layer serve pack patch report)
    target_link_libraries(galley_cli PUBLIC $<TARGET_NAME_IF_EXISTS:galley_${layer}>)
endforeach()
galley_program(galley USES galley_cli)
add_dependencies(galley galley-worker)

# The program finds engine:/ as it would once installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/galley)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/content ${PROJECT_BINARY_DIR}/share/galley/content SYMBOLIC)
