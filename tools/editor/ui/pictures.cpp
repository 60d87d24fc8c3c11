#include "editor/ui/pictures.h"

#include "editor/ui/gui.h"

namespace galley::editor {

ImTextureID picture(const rhi::Image& image) {
    std::vector<const rhi::Image*>& pictures = Gui::current().pictures;
    pictures.push_back(&image);
    return picture_bit | (pictures.size() - 1);
}

} // namespace galley::editor
