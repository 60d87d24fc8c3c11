# What `cmake --install` lays out; docs/installing.md has the map. scripts/package.py then adds the
# libraries that the programs load. Nothing in it names its own place.
#
# The build tree is such a prefix too, so find_package(Galley) works from a checkout.

include(CMakePackageConfigHelpers)

set(sdk_bundled lib/galley/sdk)
set(sdk_config lib/cmake/Galley)

# What a game's build needs besides our sources. The libraries have a folder apart from the tools',
# since it ends up in the game's search path, where our libstdc++ or libpng must not.
function(galley_bundle_for_games folder)
    get_property(entt TARGET EnTT::EnTT PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    list(GET entt 0 entt)
    file(REMOVE_RECURSE ${folder}) # it may hold those of an earlier environment
    file(COPY ${GALLEY_XXHASH_INCLUDE_DIR}/xxhash.h ${entt}/entt ${opus_INCLUDEDIR}/opus
              ${GALLEY_LZ4_INCLUDE_DIR}/lz4.h ${GALLEY_ZSTD_INCLUDE_DIR}/zstd.h
              ${GALLEY_ZSTD_INCLUDE_DIR}/zstd_errors.h
         DESTINATION ${folder}/include)
    list(GET opus_LINK_LIBRARIES 0 opus)
    file(COPY ${GALLEY_LZ4_LIBRARY} ${GALLEY_ZSTD_LIBRARY} ${opus} DESTINATION ${folder}/lib
         FOLLOW_SYMLINK_CHAIN)
endfunction()

function(galley_write_config file sdk_sources)
    configure_file(cmake/GalleyConfig.cmake.in ${file} @ONLY)
endfunction()

galley_bundle_for_games(${PROJECT_BINARY_DIR}/${sdk_bundled})
galley_write_config(${sdk_config}/GalleyConfig.cmake ${PROJECT_SOURCE_DIR})
galley_write_config(to_install/GalleyConfig.cmake.installed share/galley/sdk)
write_basic_package_version_file(${sdk_config}/GalleyConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
set(made ${PROJECT_BINARY_DIR}/to_install)

install(TARGETS galley galley-worker galley-viewer galley-editor galley_c_shared
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/galley/fonts DESTINATION share/galley)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/galley/viewer DESTINATION share/galley
        REGEX "/\\.[^/]*$" EXCLUDE)
if(TARGET tracy_module)
    install(TARGETS tracy_module LIBRARY DESTINATION lib/galley)
endif()
install(DIRECTORY content templates DESTINATION share/galley)
# Laid out as in the repository, so that their links hold. Less what is built and cooked there.
install(FILES README.md LICENSE DESTINATION share/doc/galley)
install(DIRECTORY docs examples DESTINATION share/doc/galley
        REGEX "/(\\.galley|cooked|packed|bin|__pycache__)$|\\.so$" EXCLUDE)
install(FILES LICENSE DESTINATION share/licenses/galley)

# For C, with pkg-config.
install(DIRECTORY include/galley/c DESTINATION include/galley)
install(FILES include/galley/extension/abi.h DESTINATION include/galley/extension)
foreach(name galley galley-extension)
    configure_file(cmake/${name}.pc.in ${made}/${name}.pc @ONLY)
    install(FILES ${made}/${name}.pc DESTINATION lib/pkgconfig)
endforeach()

# For C++, with CMake.
install(FILES CMakeLists.txt DESTINATION share/galley/sdk)
install(DIRECTORY cmake include src DESTINATION share/galley/sdk REGEX "_test\\.(cpp|h)$" EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${sdk_bundled}/ DESTINATION ${sdk_bundled})
install(FILES ${made}/GalleyConfig.cmake.installed DESTINATION ${sdk_config}
        RENAME GalleyConfig.cmake)
install(FILES ${PROJECT_BINARY_DIR}/${sdk_config}/GalleyConfigVersion.cmake
        DESTINATION ${sdk_config})

# Where each shell looks, if the prefix is one of its own.
function(galley_install_completion shell folder name)
    install(CODE "execute_process(COMMAND [[$<TARGET_FILE:galley>]] completion ${shell}
                                  OUTPUT_FILE [[${made}/${name}]] COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${made}/${name} DESTINATION share/${folder})
endfunction()
galley_install_completion(bash bash-completion/completions galley)
galley_install_completion(zsh zsh/site-functions _galley)
galley_install_completion(fish fish/vendor_completions.d galley.fish)
