/* A Vulkan driver that passes everything on to lavapipe, and fails when a test asks it to.
 * A test asks by creating a file in the current folder. */

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4 };

enum { TRANSFER_SOURCE = 1 };

/* As far as it is read. */
typedef struct {
    uint32_t type;
    const void *next;
    uint32_t flags;
    uint64_t size;
    uint32_t usage;
} BufferCreateInfo;

typedef void *(*Lookup)(void *owner, const char *name);
typedef int (*Create)(void *owner, const void *description, const void *allocator, void *created);

static Lookup real_device_lookup;
static Create real_create_device, real_create_image, real_create_buffer;
static int (*real_submit)(void *queue, uint32_t count, const void *work, uint64_t fence);

static int is_asked(const char *fault) { return access(fault, F_OK) == 0; }

/* The file goes, so the test can see that the fault has happened. */
static int is_asked_once(const char *fault) { return unlink(fault) == 0; }

static int create_device(void *owner, const void *description, const void *allocator, void *created) {
    if (is_asked("no-device")) return DEVICE_LOST;
    return real_create_device(owner, description, allocator, created);
}

static int create_image(void *owner, const void *description, const void *allocator, void *created) {
    if (is_asked("no-room-for-images")) return OUT_OF_DEVICE_MEMORY;
    return real_create_image(owner, description, allocator, created);
}

static int create_buffer(void *owner, const void *description, const void *allocator, void *created) {
    const BufferCreateInfo *buffer = description;
    if (buffer->usage == TRANSFER_SOURCE && is_asked_once("no-room-for-an-upload")) return OUT_OF_DEVICE_MEMORY;
    return real_create_buffer(owner, description, allocator, created);
}

static int submit(void *queue, uint32_t count, const void *work, uint64_t fence) {
    if (is_asked_once("lose-device")) return DEVICE_LOST;
    return real_submit(queue, count, work, fence);
}

static void *device_lookup(void *device, const char *name);

/* Our function of this name if there is one, and else the real one. */
static void *replace(const char *name, void *real) {
    const struct { const char *name; void *ours; void *real; } functions[] = {
        {"vkGetDeviceProcAddr", device_lookup, &real_device_lookup},
        {"vkCreateDevice", create_device, &real_create_device},
        {"vkCreateImage", create_image, &real_create_image},
        {"vkCreateBuffer", create_buffer, &real_create_buffer},
        {"vkQueueSubmit", submit, &real_submit},
    };
    for (size_t i = 0; real && i < sizeof functions / sizeof *functions; i++) {
        if (strcmp(name, functions[i].name) == 0) {
            memcpy(functions[i].real, &real, sizeof real);
            return functions[i].ours;
        }
    }
    return real;
}

static void *device_lookup(void *device, const char *name) {
    return replace(name, real_device_lookup(device, name));
}

static void *lavapipe(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name);
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    int (*real)(uint32_t *) = lavapipe(__func__);
    return real(version);
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    Lookup real = lavapipe(__func__);
    return replace(name, real(instance, name));
}

void *vk_icdGetPhysicalDeviceProcAddr(void *instance, const char *name) {
    Lookup real = lavapipe(__func__);
    return real(instance, name);
}
