#include "editor/ui/pictures.h"

#include "editor/ui/gui.h"

namespace galley::editor {

ImTextureID picture(const rhi::Image& image, const PictureLook& look) {
    std::vector<Picture>& pictures = Gui::current().pictures;
    pictures.push_back({&image, look});
    return picture_bit | (pictures.size() - 1);
}

} // namespace galley::editor
