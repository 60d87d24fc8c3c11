// All of the C API. base.h has the rules that every function keeps to.

#pragma once

#include <galley/c/animation.h>
#include <galley/c/content.h>
#include <galley/c/data.h>
#include <galley/c/font.h>
#include <galley/c/material.h>
#include <galley/c/mesh.h>
#include <galley/c/model.h>
#include <galley/c/patch.h>
#include <galley/c/registry.h>
#include <galley/c/remote.h>
#include <galley/c/shader.h>
#include <galley/c/sound.h>
#include <galley/c/texture.h>
