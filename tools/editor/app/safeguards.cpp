#include "editor/app/safeguards.h"

#include "editor/app/panels/clock_text.h"
#include "os/path.h"
#include "os/read_only.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::editor {
namespace {

std::string_view title_of(const Document& document) {
    return name_of_file(document.uri());
}

std::string list_of(std::span<const std::shared_ptr<Document>> documents) {
    constexpr std::size_t most = 10;
    std::string text;
    for (const auto& document : documents.first(std::min(documents.size(), most))) {
        text += concat("\n    ", document->uri());
    }
    if (documents.size() > most) text += concat("\n    and ", documents.size() - most, " more");
    return text;
}

} // namespace

void Safeguards::update() {
    finish_restoring();
    Documents& documents = desk_.workspace().documents();
    for (Panel* panel : desk_.dock().panels()) {
        const Document* shown = panel->traits().source.empty() ? nullptr : panel->document();
        if (shown && !documents.find(shown->uri())) desk_.remove(panel->traits().id); // deleted
    }
    for (const Recovered& work : documents.recovered()) {
        if (asked_recoveries_.insert(work.uri).second) return ask_about_recovered(work);
    }
    for (const std::shared_ptr<Document>& document : documents.all()) {
        const Conflict conflict = document->conflict();
        if (conflict == Conflict::none) {
            asked_conflicts_.erase(document->uri());
        } else if (std::exchange(asked_conflicts_[document->uri()], conflict) != conflict) {
            return ask_about_conflict(document);
        }
    }
}

bool Safeguards::save(Document& document) {
    const Result<void> outcome = document.save();
    if (outcome) {
        desk_.say(concat("Saved ", document.uri()));
        return true;
    }
    asked_conflicts_.erase(document.uri());
    desk_.check(outcome, document.uri());
    if (document.conflict() != Conflict::none) return false;
    if (is_read_only(document.path())) {
        ask_about_read_only(document);
    } else {
        desk_.ask(Question{concat(title_of(document), " was not saved"),
                           concat(outcome.error().message, "\n\nYour changes are still here."),
                           {{"OK"}}});
    }
    return false;
}

bool Safeguards::save_all() {
    bool are_saved = true;
    for (const auto& document : desk_.workspace().documents().unsaved())
        are_saved &= save(*document);
    return are_saved;
}

void Safeguards::close_panel(const std::string& id) {
    Panel* panel = desk_.find(id);
    if (!panel) return;
    if (panel->traits().source.empty()) return desk_.dock().layout().hide(id);

    const Document* shown = panel->document();
    const auto shows_it = [&](Panel* other) {
        return !other->traits().source.empty() && other->document() == shown;
    };
    Documents& documents = desk_.workspace().documents();
    const std::shared_ptr<Document> document = shown ? documents.find(shown->uri()) : nullptr;
    if (!document || !document->is_dirty() ||
        std::ranges::count_if(desk_.dock().panels(), shows_it) > 1) {
        return desk_.remove(id);
    }
    const auto save_and_close = [this, document] {
        if (save(*document)) close_panels_of(*document);
    };
    const auto discard = [this, document, &documents] {
        close_panels_of(*document);
        documents.discard(*document);
    };
    desk_.ask(Question{concat("Save ", title_of(*document), "?"),
                       "If you do not, your changes to it are lost.",
                       {{"Save", save_and_close}, {"Don't Save", discard}, {"Cancel"}}});
}

void Safeguards::before_closing(const std::function<void()>& then) {
    Documents& documents = desk_.workspace().documents();
    const std::vector<std::shared_ptr<Document>> unsaved = documents.unsaved();
    if (unsaved.empty()) return then();

    const auto save_and_close = [this, then] {
        if (save_all()) then();
    };
    const auto discard = [unsaved, then, &documents] {
        for (const auto& document : unsaved) documents.discard(*document);
        then();
    };
    desk_.ask(Question{"Save your changes?",
                       concat("Otherwise they are lost, in:\n", list_of(unsaved)),
                       {{"Save", save_and_close}, {"Don't Save", discard}, {"Cancel"}}});
}

void Safeguards::ask_about_conflict(const std::shared_ptr<Document>& document) {
    // The file may change again while the question is open.
    const Answer keep = {"Keep Mine", [document] {
                             if (document->conflict() != Conflict::none) document->keep_mine();
                         }};
    const Answer reload = {"Reload",
                           [this, document] { desk_.check(document->reload(), document->uri()); }};
    const Answer close = {"Close It", [this, document] {
                              close_panels_of(*document);
                              desk_.workspace().documents().discard(*document);
                          }};
    const std::string_view name = title_of(*document);
    switch (document->conflict()) {
    case Conflict::none: break;
    case Conflict::changed:
        desk_.ask(Question{concat(name, " was changed outside"),
                           "You have changed it here too. If you keep yours, the next save writes "
                           "over the file. If you reload, your changes are lost.",
                           {keep, reload, {"Later"}}});
        break;
    case Conflict::unreadable:
        desk_.ask(Question{
            concat(name, " no longer loads"),
            concat("It was changed outside. If you keep what is here, the next save writes over "
                   "the file.\n\n",
                   to_text(to_diagnostic(document->file_error(), document->uri()))),
            {keep, {"Later"}}});
        break;
    case Conflict::removed:
        desk_.ask(Question{concat(name, " was removed"),
                           "If you keep what is here, the next save brings the file back.",
                           {keep, close, {"Later"}}});
        break;
    }
}

void Safeguards::ask_about_read_only(const Document& document) {
    // It may have been closed by the time of the answer.
    const auto save_again = [this, uri = document.uri()] {
        if (const auto open = desk_.workspace().documents().find(uri)) save(*open);
    };
    const auto unlock = [this, save_again, path = document.path()] {
        if (desk_.check(make_writable(path))) save_again();
    };
    desk_.ask(Question{concat(title_of(document), " is read-only"),
                       "If it is under version control, check it out and try again: that may not "
                       "notice a file that was only made writable.\n\nYour changes are still here.",
                       {{"Try Again", save_again}, {"Make Writable", unlock}, {"Cancel"}}});
}

void Safeguards::ask_about_recovered(const Recovered& work) {
    const std::string& uri = work.uri;
    desk_.ask(
        Question{concat("Restore your changes to ", name_of_file(uri), "?"),
                 concat("The editor ended before ", uri, " was saved. It has kept a copy from ",
                        clock_text(work.time, "%Y-%m-%d %H:%M"), ".",
                        work.file_has_changed ? "\n\nThe file itself has changed since then." : ""),
                 {{"Restore", [this, work] { restore(work); }},
                  {"Discard", [this, uri] { desk_.workspace().documents().decline(uri); }},
                  {"Later"}}});
}

void Safeguards::restore(const Recovered& work) {
    desk_.open_now(work.uri);
    to_restore_.push_back(work.uri);
    if (desk_.workspace().documents().find(work.uri)) return finish_restoring();
    desk_.say(
        concat("Your changes come back once ", work.uri, " is open. They are in ", work.copy));
}

void Safeguards::finish_restoring() {
    Documents& documents = desk_.workspace().documents();
    std::erase_if(to_restore_, [&](const std::string& uri) {
        if (!documents.find(uri)) return false;
        if (desk_.check(documents.restore(uri), uri)) {
            desk_.say(concat("Restored ", uri, ", which is not saved yet"));
        }
        return true;
    });
}

void Safeguards::close_panels_of(const Document& document) {
    for (Panel* panel : desk_.dock().panels()) {
        if (!panel->traits().source.empty() && panel->document() == &document) {
            desk_.remove(panel->traits().id);
        }
    }
}

} // namespace galley::editor
