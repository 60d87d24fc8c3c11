galley_layer(assimp_import USES model PRIVATE assimp::assimp)
