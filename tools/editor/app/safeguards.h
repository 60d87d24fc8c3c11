// The questions that stand between a user and the loss of work.

#pragma once

#include "editor/app/desk.h"

#include <map>

namespace galley::editor {

class Safeguards {
public:
    explicit Safeguards(Desk& desk) : desk_(desk) {}

    /// Asks about a file that was changed outside, or about what a crash has left. Call it in a
    /// frame that has no dialog.
    void update();

    /// These say whether nothing is left unsaved. A conflict is asked about again.
    bool save(Document& document);
    bool save_all();

    /// Hides or ends a panel, after asking if that would end a document with changes.
    void close_panel(const std::string& id);

    /// Calls `then` once all changes are saved or given up, unless the user would rather stay.
    void before_closing(const std::function<void()>& then);

private:
    void ask_about_conflict(const std::shared_ptr<Document>& document);
    void ask_about_read_only(const Document& document);
    void ask_about_recovered(const Recovered& work);
    void restore(const Recovered& work);
    void finish_restoring();
    void close_panels_of(const Document& document);

    Desk& desk_;
    std::vector<std::string> to_restore_; ///< a level opens only when its prefabs have cooked

    // What the user has been asked, and may have put off.
    std::map<std::string, Conflict> asked_conflicts_;
    std::set<std::string> asked_recoveries_;
};

} // namespace galley::editor
