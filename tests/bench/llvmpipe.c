// OpenGL on Mesa's llvmpipe, used as well as a viewer can: buffers filled once, triangles in cache order,
// back faces culled, the smallest shader for each mesh, and nothing read back while it is timed. Glass is
// blended last but unsorted, and anti-aliasing is multisampling.
#include "bench/peer.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The attributes' locations. A shader's variant has the bit 1 << location set for each that it reads.
enum { POSITION, NORMAL, UV, COLOUR, MASKED = 16, VARIANTS = 32 };
enum { TO_CLIP, FORWARD, BASE, CUTOFF }; // the uniforms' locations

static const char vertex_shader[] =
    "layout(location = 0) uniform mat4 to_clip;\n"
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 1) in vec3 vertex_normal;\n"
    "layout(location = 2) in vec2 vertex_uv;\n"
    "layout(location = 3) in vec4 vertex_colour;\n"
    "out vec3 normal, colour;\n"
    "out vec2 uv;\n"
    "void main() {\n"
    "    gl_Position = to_clip * position;\n"
    "    normal = vertex_normal, uv = vertex_uv, colour = vertex_colour.bgr;\n"
    "}\n";

// swoop's --shading smooth.
static const char fragment_shader[] = "layout(location = 1) uniform vec3 forward;\n"
                                      "layout(location = 2) uniform vec4 base;\n"
                                      "layout(location = 3) uniform float cutoff;\n"
                                      "uniform sampler2D map;\n"
                                      "in vec3 normal, colour;\n"
                                      "in vec2 uv;\n"
                                      "out vec4 result;\n"
                                      "void main() {\n"
                                      "    result = base;\n"
                                      "#if VARIANT & 2\n"
                                      "    result.rgb *= 0.2 + 0.8 * abs(dot(forward, normalize(normal)));\n"
                                      "#endif\n"
                                      "#if VARIANT & 4\n"
                                      "    result *= texture(map, uv);\n"
                                      "#endif\n"
                                      "#if VARIANT & 16\n"
                                      "    if (result.a < cutoff) discard;\n"
                                      "#endif\n"
                                      "#if VARIANT & 8\n"
                                      "    result.rgb *= colour;\n"
                                      "#endif\n"
                                      "}\n";

typedef struct {
    GLuint vertex_array, texture;
    int variant;
    Colour base;
    const Material *material;
} Batch;

typedef struct {
    const PeerDef *def;
    GLuint drawn, resolved; // framebuffers; the same one without anti-aliasing
    GLuint programs[VARIANTS];
    Batch batches[]; // for each mesh
} Gl;

static GLuint create_framebuffer(const PeerDef *def, int samples) {
    const GLenum slots[2] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT},
                 formats[2] = {GL_RGBA8, GL_DEPTH_COMPONENT32F};
    GLuint framebuffer, buffers[2];
    glCreateFramebuffers(1, &framebuffer);
    glCreateRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glNamedRenderbufferStorageMultisample(buffers[i], samples, formats[i], def->width, def->height);
        glNamedFramebufferRenderbuffer(framebuffer, slots[i], GL_RENDERBUFFER, buffers[i]);
    }
    return framebuffer;
}

static void start_gl(const PeerDef *def) {
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes)) ||
        !glGetString(GL_RENDERER) || !strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        bench_fail("EGL gave no OpenGL 4.5 context on llvmpipe");
    glViewport(0, 0, def->width, def->height);
    // Rows run from the top, as swoop's do, and depths from 0 to 1.
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glClearColor(0, 0, 0, 1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static GLuint build_program(int variant) {
    char heading[64];
    snprintf(heading, sizeof heading, "#version 450\n#define VARIANT %d\n", variant);
    GLuint program = glCreateProgram(),
           shaders[] = {glCreateShader(GL_VERTEX_SHADER), glCreateShader(GL_FRAGMENT_SHADER)};
    const char *const sources[2][2] = {{heading, vertex_shader}, {heading, fragment_shader}};
    for (int i = 0; i < 2; i++) {
        glShaderSource(shaders[i], 2, sources[i], NULL);
        glCompileShader(shaders[i]);
        glAttachShader(program, shaders[i]);
    }
    glLinkProgram(program);
    return program;
}

static GLuint upload_texture(const Texture *texture) {
    GLuint name;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, texture->level_count, GL_RGBA8, texture->width, texture->height);
    int pitch = texture->width + 2; // with the border
    glPixelStorei(GL_UNPACK_ROW_LENGTH, pitch);
    glTextureSubImage2D(name, 0, 0, 0, texture->width, texture->height, GL_BGRA, GL_UNSIGNED_BYTE,
                        texture->texels + texture->level_start[0] + pitch + 1);
    glGenerateTextureMipmap(name);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    return name;
}

static void upload_buffer(GLenum target, const void *data, size_t bytes) {
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)bytes, data, 0);
    glBindBuffer(target, buffer);
}

// Returns the attribute's bit in the variant, or 0 if `data` is NULL.
static int upload_attribute(GLuint location, const void *data, size_t count, int components, GLenum type) {
    if (!data) return 0;
    upload_buffer(GL_ARRAY_BUFFER, data, count * components * (type == GL_FLOAT ? sizeof(float) : 1));
    glVertexAttribPointer(location, components, type, type != GL_FLOAT, 0, NULL);
    glEnableVertexAttribArray(location);
    return 1 << location;
}

static Batch upload_mesh(Mesh *mesh, const Material *material, GLuint texture) {
    Batch batch = {.texture = texture,
                   .material = material,
                   .base = material->unpainted && mesh->colours ? (Colour){1, 1, 1, 1} : material->base};
    if (mesh->kind == PRIMITIVE_TRIANGLES) {
        meshopt_optimizeVertexCache(mesh->indices, mesh->indices, 3 * mesh->primitive_count,
                                    mesh->vertex_count);
        model_weld(mesh);
    }
    glCreateVertexArrays(1, &batch.vertex_array);
    glBindVertexArray(batch.vertex_array);
    if (mesh->indices)
        upload_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices,
                      mesh->primitive_count * mesh->kind * sizeof(uint32_t));
    batch.variant = upload_attribute(POSITION, mesh->positions, mesh->vertex_count, 3, GL_FLOAT);
    batch.variant |= upload_attribute(NORMAL, mesh->normals, mesh->vertex_count, 3, GL_FLOAT);
    batch.variant |= upload_attribute(UV, texture ? mesh->uvs[0] : NULL, mesh->vertex_count, 2, GL_FLOAT);
    batch.variant |= upload_attribute(COLOUR, mesh->colours, mesh->vertex_count, 4, GL_UNSIGNED_BYTE);
    if (material->alpha_mode == ALPHA_MASK) batch.variant |= MASKED;
    mesh_release(mesh);
    return batch;
}

static void *create(const PeerDef *def) {
    start_gl(def);
    const Scene *scene = def->model.scene;
    Gl *gl = bench_array(1, sizeof *gl + def->model.mesh_count * sizeof(Batch));
    gl->def = def;
    gl->resolved = create_framebuffer(def, 0);
    gl->drawn = def->samples > 1 ? create_framebuffer(def, def->samples) : gl->resolved;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gl->drawn);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, gl->resolved);
    GLuint *textures = bench_array(scene->texture_count, sizeof *textures);
    for (size_t i = 0; i < def->model.mesh_count; i++) {
        const Material *material = &scene->materials[def->model.meshes[i].material];
        int32_t map = material->maps[MAP_BASE].texture;
        if (map != NO_TEXTURE && !textures[map]) textures[map] = upload_texture(&scene->textures[map]);
        gl->batches[i] = upload_mesh(&def->model.meshes[i], material, map == NO_TEXTURE ? 0 : textures[map]);
        int variant = gl->batches[i].variant;
        if (!gl->programs[variant]) gl->programs[variant] = build_program(variant);
    }
    free(textures);
    return gl;
}

static void set_row(float row[4], Vec3 axis, double scale, Vec3 eye, double offset) {
    vec3_to_floats(vec3_scale(axis, scale), row);
    row[3] = (float)(offset - scale * vec3_dot(axis, eye));
}

static void draw_batches(const Gl *gl, bool blended) {
    (blended ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(!blended);
    for (size_t i = 0; i < gl->def->model.mesh_count; i++) {
        const Mesh *mesh = &gl->def->model.meshes[i];
        const Batch *batch = &gl->batches[i];
        if ((batch->material->alpha_mode == ALPHA_BLEND) != blended) continue;
        GLsizei corners = (GLsizei)(mesh->primitive_count * mesh->kind);
        glUseProgram(gl->programs[batch->variant]);
        glUniform4f(BASE, batch->base.r, batch->base.g, batch->base.b, batch->base.a);
        if (batch->variant & MASKED) glUniform1f(CUTOFF, batch->material->alpha_cutoff);
        glBindTexture(GL_TEXTURE_2D, batch->texture);
        glBindVertexArray(batch->vertex_array);
        if (mesh->kind == PRIMITIVE_POINTS)
            glDrawArrays(GL_POINTS, 0, corners);
        else
            glDrawElements(mesh->kind == PRIMITIVE_LINES ? GL_LINES : GL_TRIANGLES, corners, GL_UNSIGNED_INT,
                           NULL);
    }
    glDepthMask(true);
}

static void resolve(const Gl *gl, GLbitfield what) {
    int width = gl->def->width, height = gl->def->height;
    if (gl->drawn != gl->resolved)
        glBlitNamedFramebuffer(gl->drawn, gl->resolved, 0, 0, width, height, 0, 0, width, height, what,
                               GL_NEAREST);
}

static void draw(void *peer, const Camera *camera) {
    const Gl *gl = peer;
    const PeerDef *def = gl->def;
    CameraAxes axes = camera_axes(camera);
    double focal = 1 / tan(radians(camera->view_angle) / 2), stretch = def->far / (def->far - def->near);
    float to_clip[4][4];
    set_row(to_clip[0], axes.right, focal * def->height / def->width, camera->position, 0);
    set_row(to_clip[1], axes.up, focal, camera->position, 0);
    set_row(to_clip[2], axes.forward, stretch, camera->position, -stretch * def->near);
    set_row(to_clip[3], axes.forward, 1, camera->position, 0);
    for (int variant = 0; variant < VARIANTS; variant++) {
        if (gl->programs[variant])
            glProgramUniformMatrix4fv(gl->programs[variant], TO_CLIP, 1, GL_TRUE, to_clip[0]);
        if (gl->programs[variant] && variant & 1 << NORMAL)
            glProgramUniform3fv(gl->programs[variant], FORWARD, 1, to_clip[3]);
    }
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_batches(gl, false);
    draw_batches(gl, true);
    resolve(gl, GL_COLOR_BUFFER_BIT);
    glFinish();
}

static void read_frame(void *peer, Pixel *pixels, float *depth) {
    const PeerDef *def = ((const Gl *)peer)->def;
    resolve(peer, GL_DEPTH_BUFFER_BIT);
    glReadPixels(0, 0, def->width, def->height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    glReadPixels(0, 0, def->width, def->height, GL_DEPTH_COMPONENT, GL_FLOAT, depth);
    if (glGetError() != GL_NO_ERROR) bench_fail("OpenGL reported an error");
    for (size_t i = 0; i < (size_t)def->width * def->height; i++)
        depth[i] =
            depth[i] < 1 ? (float)(def->near / (1 - depth[i] * (def->far - def->near) / def->far)) : INFINITY;
}

const Peer llvmpipe_peer = {"llvmpipe", create, draw, read_frame};
