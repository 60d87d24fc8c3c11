// The C ABI of a plugin or a module: a shared library that exports `galley_extension`, and needs to
// link nothing of Galley's. In C++, use <galley/extension/extension.h>.
//
// - Galley's functions come in tables, and each takes its own table first. A table only grows, and
//   `size` says how far it goes.
// - The library's structs that may grow are passed with their size, as in <galley/c/base.h>.
// - Galley copies what it is given before the call returns, but for functions and their `user`.
// - What a table gives lasts until the function that was given the table returns.

#pragma once

#include <galley/c/data.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Changes only if a library that was built for an earlier number could not work any more.
#define GALLEY_EXTENSION_ABI 1

#ifdef _WIN32
#define GALLEY_EXTENSION_EXPORT __declspec(dllexport)
#else
#define GALLEY_EXTENSION_EXPORT __attribute__((visibility("default")))
#endif

/// The `GalleyType` of three letters.
#define GALLEY_TYPE_OF(a, b, c) ((GalleyType)(a) | (GalleyType)(b) << 8 | (GalleyType)(c) << 16)

/// A place in a text. Both numbers count from 1; 0 is unknown. Fixed.
typedef struct GalleyPosition {
    uint32_t line;
    uint32_t column;
} GalleyPosition;

/// A value of a document, as plain data. A struct is an object, an enumeration is its word, an
/// asset is its address or path, and an entity is its id or null. Fixed.
typedef struct GalleyDataNode {
    GalleyText key; ///< of a member of an object
    GalleyText string;
    int64_t integer; ///< 0 or 1 for a boolean; its bits, if it is negative and `number` is positive
    double number;   ///< of a float; Galley also sets it for an integer
    const struct GalleyDataNode* children; ///< an array's items or an object's members
    uint32_t count;
    GalleyValueKind kind;
    GalleyPosition position;
} GalleyDataNode;

// Processors ------------------------------------------------------------------------------------

/// When a game needs what an asset refers to.
typedef uint32_t GalleyNeed;
enum {
    GALLEY_NEED_HARD = 0,        ///< before the referrer can be used
    GALLEY_NEED_SOFT = 1,        ///< on demand
    GALLEY_NEED_CLIENT_ONLY = 2, ///< as hard, but a server does without it
};

/// Another asset, by the path of its source or by its address. Fixed.
typedef struct GalleyReference {
    GalleyText path;         ///< empty for the source that is being cooked
    GalleyText fragment;     ///< empty for the default one
    GalleyPosition position; ///< where the source says so
} GalleyReference;

/// A warning, or an error that fails the asset. Fixed.
typedef struct GalleyReport {
    GalleyText message;
    GalleyText file; ///< empty for the source, or a path as given to `read`
    GalleyText help; ///< the way to mend it; may be empty
    GalleyPosition position;
    GalleyBool is_error;
    uint32_t reserved;
} GalleyReport;

/// One run of a program in `PATH` that turns one file into another. Fixed.
typedef struct GalleyToolCall {
    GalleyText program;
    const GalleyText* arguments; ///< one that equals either name below becomes that file's path
    uint64_t argument_count;
    GalleyText input_name;
    GalleyText output_name;
    GalleyBytes input;
} GalleyToolCall;

/// Takes what a memoized step gives.
typedef struct GalleyStepOutput {
    uint64_t size;
    void (*write)(struct GalleyStepOutput* output, GalleyBytes bytes); ///< appends
    void (*report)(struct GalleyStepOutput* output, const GalleyReport* report);
} GalleyStepOutput;

/// A costly part of a processor, whose output depends on nothing but `inputs`. It fails by
/// reporting an error.
typedef void (*GalleyStep)(void* user, const GalleyBytes* inputs, uint32_t count,
                           GalleyStepOutput* output);

/// A processor's only way to the world. Every call is recorded, and the records are the cache's
/// key. A path is relative to the source's folder, or a URI. Only `memoize`, `run_tool` and
/// `report` may be called from within `parallel_for`.
typedef struct GalleyContext GalleyContext;
struct GalleyContext {
    uint64_t size;

    /// The content of the source.
    GalleyBytes (*source)(GalleyContext* context);

    /// Its name, without folder. Who asks is cooked again when it is renamed.
    GalleyText (*source_name)(GalleyContext* context);

    /// The processor's settings, checked and with every field.
    const GalleyDataNode* (*settings)(GalleyContext* context);

    /// Another file. That it is not found is an input like any other.
    GalleyStatus (*read)(GalleyContext* context, GalleyText path, GalleyBytes* content);

    /// The path that `name` means to a person: in any letter case, with either slash, in the
    /// source's folder and then in `folders`. `is_exact` may be null.
    GalleyStatus (*find)(GalleyContext* context, GalleyText name, const GalleyText* folders,
                         uint32_t folder_count, GalleyText* path, GalleyBool* is_exact);

    /// An array of the paths that a glob matches in `folder`, which is empty or ends in a slash.
    GalleyStatus (*list)(GalleyContext* context, GalleyText folder, GalleyText pattern,
                         const GalleyDataNode** paths);

    /// A registered type, as a schema whose last entry it is.
    GalleyStatus (*type)(GalleyContext* context, GalleyText name, const GalleyDataNode** schema);

    /// Another asset's cooked payload. Return `GALLEY_ERROR_PENDING` as it is: the processor is run
    /// again once the asset is done.
    GalleyStatus (*require)(GalleyContext* context, const GalleyReference* asset,
                            GalleyBytes* payload);

    /// Says that the next output needs `asset` in the game, and gives its address.
    GalleyStatus (*refer)(GalleyContext* context, const GalleyReference* asset, GalleyType type,
                          GalleyNeed need, GalleyText* address);

    /// What the step `name` gives for `inputs`, from the cache if it has done so before.
    GalleyStatus (*memoize)(GalleyContext* context, GalleyText name, GalleyStep step, void* user,
                            const GalleyBytes* inputs, uint32_t count, GalleyBytes* output);

    /// The file that the program writes, from the cache likewise.
    GalleyStatus (*run_tool)(GalleyContext* context, const GalleyToolCall* call,
                             GalleyBytes* output);

    /// An output. There must be at least one; the default one has an empty `fragment`.
    void (*emit)(GalleyContext* context, GalleyText fragment, GalleyType type, GalleyBytes payload);

    /// An output of the type `DAT`: `value`, read as a `.data` document of the registered `type`.
    GalleyStatus (*emit_data)(GalleyContext* context, GalleyText fragment, GalleyText type,
                              const GalleyDataNode* value);

    /// A warning or an error.
    void (*report)(GalleyContext* context, const GalleyReport* report);

    /// Calls `body` for each range of `grain` indices below `count`, on the cores that are free.
    void (*parallel_for)(GalleyContext* context, uint64_t count, uint64_t grain,
                         void (*body)(void* user, uint64_t begin, uint64_t end), void* user);

    /// For code that rounds differently on different machines. Who asks shares its outputs only
    /// with machines of this class.
    GalleyText (*cpu_class)(GalleyContext* context);

    /// Why this thread's last call failed. A processor that returns a failure is reported with it.
    GalleyText (*failure)(GalleyContext* context, GalleyPosition* position);

    /// Sets that, and gives `status` back: `return context->fail(context, ...)`.
    GalleyStatus (*fail)(GalleyContext* context, GalleyStatus status, GalleyText message,
                         GalleyPosition position);
};

/// Turns a source into assets, in a worker process.
typedef struct GalleyProcessor {
    GalleyText name; ///< for `processor = "..."` and for its settings; of a-z, 0-9 and `_`
    GalleyStatus (*process)(void* user, GalleyContext* context);
    void* user;
    const GalleyText* extensions; ///< of the files that it takes, without the dot
    const GalleyType* emits;      ///< all types that it may emit
    uint32_t extension_count;
    uint32_t emit_count;
    GalleyText settings; ///< the key of a struct in the library's schemas; may be empty
    uint32_t version;    ///< up to 65,535; goes into the header of each cooked file
    GalleyBool takes_empty_source;
} GalleyProcessor;

/// A kind of payload. The game's loader must name the same three facts. Fixed.
typedef struct GalleyPayloadType {
    GalleyType type;  ///< three of A-Z and 0-9
    uint32_t version; ///< up to 65,535
    uint8_t signature[32];
} GalleyPayloadType;

// Systems ---------------------------------------------------------------------------------------

/// No entity.
#define GALLEY_NO_ENTITY 0xFFFFFFFFU

/// A type of component that `each` asks for. Fixed.
typedef struct GalleyComponentType {
    GalleyText name;
    uint64_t size; ///< of the C struct that has its fields in order; 0 not to be given its memory
} GalleyComponentType;

/// Is given `count` entities, and for each type their components side by side, or null.
typedef void (*GalleyVisit)(void* user, const uint32_t* entities, uint64_t count,
                            void* const* components);

/// The world that a system runs on. Only an exclusive system may add or remove anything.
typedef struct GalleyWorld GalleyWorld;
struct GalleyWorld {
    uint64_t size;

    /// Visits the entities that have all of 1 to 8 `types`. A component with a string, a vector, an
    /// optional or an asset in it is no C struct: asking for its memory is the wrong type.
    GalleyStatus (*each)(GalleyWorld* world, const GalleyComponentType* types, uint32_t count,
                         GalleyVisit visit, void* user);

    /// A copy of a component, which lasts until the next `get`.
    GalleyStatus (*get)(GalleyWorld* world, uint32_t entity, GalleyText type,
                        const GalleyDataNode** value);

    /// Sets the fields that `value` has, and adds the component first if need be.
    GalleyStatus (*set)(GalleyWorld* world, uint32_t entity, GalleyText type,
                        const GalleyDataNode* value);

    /// Takes a component away.
    GalleyStatus (*remove)(GalleyWorld* world, uint32_t entity, GalleyText type);

    /// A new last child of `parent`, which may be none; or none if that is refused.
    uint32_t (*create)(GalleyWorld* world, GalleyText name, uint32_t parent);

    /// Destroys an entity with its descendants.
    GalleyStatus (*destroy)(GalleyWorld* world, uint32_t entity);

    /// None for a top-level entity.
    uint32_t (*parent)(GalleyWorld* world, uint32_t entity);

    /// Lasts until an entity is next created.
    GalleyText (*name)(GalleyWorld* world, uint32_t entity);
};

/// A step of a frame, for the programs of Galley's that play a level. See <galley/scene/systems.h>.
typedef struct GalleySystem {
    GalleyText name;
    void (*run)(void* user, GalleyWorld* world, float seconds);
    void* user;
    const GalleyText* reads;  ///< names of types
    const GalleyText* writes; ///< the same
    const GalleyText* after;  ///< names of systems
    const GalleyText* before; ///< the same
    uint32_t read_count;
    uint32_t write_count;
    uint32_t after_count;
    uint32_t before_count;
    GalleyBool exclusive;
    uint32_t reserved;
} GalleySystem;

// Render passes ---------------------------------------------------------------------------------

/// An image or a texture, until the function that was given the frame returns.
typedef uint32_t GalleyImage;
#define GALLEY_NO_IMAGE 0U

/// In pixels. Fixed.
typedef struct GalleyImageSize {
    uint32_t width;
    uint32_t height;
} GalleyImageSize;

/// What the texels of a temporary image are.
typedef uint32_t GalleyImageFormat;
enum { GALLEY_IMAGE_R8 = 0, GALLEY_IMAGE_RGBA8 = 1, GALLEY_IMAGE_RGBA16F = 2 };

/// How a pixel's colour `c` and alpha `a` meet the colour `d` that is there.
typedef uint32_t GalleyBlending;
enum {
    GALLEY_BLENDING_NONE = 0,          ///< `c`
    GALLEY_BLENDING_ALPHA = 1,         ///< `c * a + d * (1 - a)`
    GALLEY_BLENDING_PREMULTIPLIED = 2, ///< `c + d * (1 - a)`
    GALLEY_BLENDING_ADDITIVE = 3,      ///< `c * a + d`
    GALLEY_BLENDING_MULTIPLY = 4,      ///< `c * d`
};

/// A pixel shader that runs over all of its target. `engine:/shaders/effect.hlsli` has its vertex
/// stage, and says what is bound where.
typedef struct GalleyEffect {
    GalleyText name;       ///< for the graph and for profilers
    GalleyText shader;     ///< its address
    GalleyText variant;    ///< such as "FOG+QUALITY=HIGH"; may be empty
    GalleyBytes constants; ///< its push constants: a multiple of 4 bytes, and 128 at most
    GalleyImage inputs[4]; ///< one that is none, or that nothing has drawn into, is black
    GalleyImage target;    ///< of a `ColorTarget` slot, or a temporary one
    GalleyBlending blending;
} GalleyEffect;

/// What a pass says its work to, in each frame. A call that is wrong does nothing, and the program
/// reports it once.
typedef struct GalleyFrame GalleyFrame;
struct GalleyFrame {
    uint64_t size;

    /// The pass's struct as the `.frame` gives it, with every field. Assets are addresses.
    const GalleyDataNode* (*settings)(GalleyFrame* frame);

    /// What shaders get as the time.
    float (*seconds)(GalleyFrame* frame);

    /// The image of the slot with `key`. None if the frame leaves it out, or for an input that no
    /// pass has drawn into.
    GalleyImage (*slot)(GalleyFrame* frame, GalleyText key);

    /// A texture, as an input. None while it loads.
    GalleyImage (*texture)(GalleyFrame* frame, GalleyText address);

    /// A temporary image. It takes memory only while effects need it.
    GalleyImage (*create_image)(GalleyFrame* frame, GalleyText name, GalleyImageSize size,
                                GalleyImageFormat format);

    /// Zeros for none.
    GalleyImageSize (*image_size)(GalleyFrame* frame, GalleyImage image);

    /// It runs after those before it, unless nothing needs what it draws.
    void (*add_effect)(GalleyFrame* frame, const GalleyEffect* effect, uint32_t size);
};

/// A kind of pass that a `.frame` may list, for the programs of Galley's that draw.
typedef struct GalleyRenderPass {
    GalleyText type; ///< the name of a registered struct, which ends in `Pass`
    void (*declare)(void* user, GalleyFrame* frame);
    void* user;
} GalleyRenderPass;

// Registration ----------------------------------------------------------------------------------

/// Turns the fields of a struct's previous version into its own, and passes those to `give`.
typedef void (*GalleyMigration)(void* user, const GalleyDataNode* fields,
                                void (*give)(void* taker, const GalleyDataNode* fields),
                                void* taker);

/// Takes all that a library has to offer. After a mistake, the library counts as not loaded.
typedef struct GalleyRegistrar GalleyRegistrar;
struct GalleyRegistrar {
    uint64_t size;

    /// Types and components, as a schema file declares them: in JSON, TOML or YAML, or as a tree.
    void (*add_schema)(GalleyRegistrar* registrar, GalleyText text);
    void (*add_types)(GalleyRegistrar* registrar, const GalleyDataNode* schema);

    /// For the struct with `key` in those schemas, which has a `previous` one.
    void (*add_migration)(GalleyRegistrar* registrar, GalleyText key, GalleyMigration migration,
                          void* user);

    void (*add_payload_type)(GalleyRegistrar* registrar, const GalleyPayloadType* type);
    void (*add_processor)(GalleyRegistrar* registrar, const GalleyProcessor* processor,
                          uint32_t size);
    void (*add_system)(GalleyRegistrar* registrar, const GalleySystem* system, uint32_t size);

    /// Says why the library cannot be used.
    void (*fail)(GalleyRegistrar* registrar, GalleyText message);

    /// For a struct that these schemas register.
    void (*add_render_pass)(GalleyRegistrar* registrar, const GalleyRenderPass* pass,
                            uint32_t size);
};

/// Fixed.
typedef struct GalleyExtension {
    uint32_t abi; ///< `GALLEY_EXTENSION_ABI`
    uint32_t reserved;

    /// May be called any number of times, and must register the same each time.
    void (*register_all)(GalleyRegistrar* registrar);
} GalleyExtension;

/// The one function that a library exports.
GALLEY_EXTENSION_EXPORT const GalleyExtension* galley_extension(void);

#ifdef __cplusplus
}
#endif
