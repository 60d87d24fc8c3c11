// For the tests of layers that read a project. It is all inline, since the support library may not
// link the tools.

#pragma once

#include "cook/project/plan.h"
#include "support/results.h"
#include "support/scratch_folder.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

namespace galley {

/// A project in a scratch folder. It has no project file until a test writes one.
class SampleProject : public ScratchFolder {
public:
    explicit SampleProject(Toolset tools) : toolset(std::move(tools)) {}

    /// Makes each file, with its own path as its content.
    void add(std::initializer_list<std::string_view> files) const {
        for (const std::string_view file : files) write(file, file);
    }

    /// Reads the project anew. What earlier calls gave is gone.
    const Project& load() {
        plan_.reset();
        const std::string text = exists(project_file_name) ? read(project_file_name) : "";
        return project_.emplace(must(parse_project(bytes_of(text), path(), toolset)));
    }

    /// The same, and looks at its files.
    const Plan& plan(const Flavor& flavor = {}) {
        const Project& project = load();
        return plan_.emplace(project, flavor, jobs);
    }

    /// For each asset by its path: its address, or the message of its problem.
    std::map<std::string, std::string> assets(const Flavor& flavor = {}) {
        std::map<std::string, std::string> found;
        for (const Source& source : plan(flavor).sources()) {
            if (!source.is_asset()) continue;
            found[source.file->shown()] =
                source.problem != nullptr ? source.problem->message : source.address;
        }
        return found;
    }

    Toolset toolset;
    JobSystem jobs = JobSystem({.workers = 2});

private:
    std::optional<Project> project_;
    std::optional<Plan> plan_;
};

} // namespace galley
