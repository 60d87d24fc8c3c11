galley_layer(draco_import USES model PRIVATE draco::draco TESTS_USE draco::draco)
