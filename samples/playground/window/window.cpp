#include "samples/playground/window/window.hpp"

#include "samples/playground/window/arena_tab.hpp"
#include "samples/playground/window/chart_tab.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_opengl.h>
#include <backends/imgui_impl_opengl3.h>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

namespace playground {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
    throw std::runtime_error{"cannot open a window: " + cause + R"(.
Run this on a desktop, or over `ssh -X`. These need no display:
  ./dev play --headless --seconds 5 --cost   a server, and a client that an autopilot plays
  ./dev play --serve --listen 0.0.0.0        a server, to join from a desktop with --connect HOST:PORT
  ./dev run lab                              the same comparison, as a web page)"};
}

} // namespace

/// SDL, OpenGL and Dear ImGui, from start to shutdown.
class Display {
public:
    Display() {
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
        // With no display, SDL falls back on a driver that shows nothing.
        const std::string driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "dummy";
        if (driver == "offscreen" || driver == "dummy" || driver == "evdev") refuse("there is no display");

        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 2);
        SDL_Rect screen{0, 0, 1440, 840};
        SDL_GetDisplayUsableBounds(0, &screen);
        window_.reset(SDL_CreateWindow("legato playground", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       std::min(screen.w, 1440), std::min(screen.h, 840),
                                       SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
        if (window_) context_.reset(SDL_GL_CreateContext(window_.get()));
        if (!context_) refuse(fmt::format("it needs OpenGL 3.2 ({})", SDL_GetError()));
        SDL_SetWindowMinimumSize(window_.get(), std::min(screen.w, 1200), std::min(screen.h, 600));
        SDL_GL_SetSwapInterval(1);

        int points = 0, pixels = 0;
        SDL_GetWindowSize(window_.get(), &points, nullptr);
        SDL_GL_GetDrawableSize(window_.get(), &pixels, nullptr);
        ImGui::CreateContext();
        apply_theme(static_cast<float>(pixels) / static_cast<float>(points));
        ImGui_ImplSDL2_InitForOpenGL(window_.get(), context_.get());
        if (!ImGui_ImplOpenGL3_Init("#version 150")) refuse("OpenGL could not be loaded");
    }
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display() {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
    }

    /// Begins a frame, in which one ImGui window fills the screen. Nothing if the user has closed it.
    static std::optional<Keys> begin_frame() {
        Keys keys;
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            ImGui_ImplSDL2_ProcessEvent(&event);
            const bool key_down = event.type == SDL_KEYDOWN && event.key.repeat == 0;
            const bool control_q =
                key_down && event.key.keysym.sym == SDLK_q && (event.key.keysym.mod & KMOD_CTRL) != 0;
            if (event.type == SDL_QUIT || control_q) return std::nullopt;
            if (event.type == SDL_DROPFILE) {
                keys.dropped_file = event.drop.file;
                SDL_free(event.drop.file);
            }
            if (!key_down) continue;
            if (!ImGui::GetIO().WantTextInput)
                note_press(keys, event.key.keysym);
            else if (event.key.keysym.sym < ' ')
                break; // Before 1.87, Dear ImGui misses an Enter or a Backspace that is let go within the frame.
        }
        if (!ImGui::GetIO().WantTextInput) note_held(keys);

        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplSDL2_NewFrame();
        ImGui::NewFrame();
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
        ImGui::Begin("playground", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_NoScrollWithMouse);
        return keys;
    }

    void end_frame() {
        ImGui::End();
        ImGui::Render();
        const ImVec4 page = ImGui::ColorConvertU32ToFloat4(colour::page);
        glClearColor(page.x, page.y, page.z, page.w);
        glClear(GL_COLOR_BUFFER_BIT);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        SDL_GL_SwapWindow(window_.get());
    }

    [[nodiscard]] int refresh_rate() const {
        SDL_DisplayMode mode{};
        SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_.get()), &mode);
        return mode.refresh_rate > 0 ? mode.refresh_rate : 60;
    }

private:
    /// Digits and WASD go by their place on the keyboard, and other letters by their name.
    static void note_press(Keys& keys, const SDL_Keysym& key) {
        const auto code = key.scancode;
        if (code == SDL_SCANCODE_W || code == SDL_SCANCODE_A || code == SDL_SCANCODE_S || code == SDL_SCANCODE_D)
            return;
        if (code >= SDL_SCANCODE_1 && code <= SDL_SCANCODE_9)
            keys.pressed += static_cast<char>('1' + code - SDL_SCANCODE_1);
        else if (key.sym < 128)
            keys.pressed += static_cast<char>(key.sym);
    }

    static void note_held(Keys& keys) {
        const Uint8* held = SDL_GetKeyboardState(nullptr);
        const auto either = [&](SDL_Scancode a, SDL_Scancode b) { return held[a] | held[b]; };
        keys.right = either(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - either(SDL_SCANCODE_A, SDL_SCANCODE_LEFT);
        keys.down = either(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - either(SDL_SCANCODE_W, SDL_SCANCODE_UP);
        keys.space = held[SDL_SCANCODE_SPACE] != 0 || keys.hit(' ');
    }

    struct Sdl {
        ~Sdl() { SDL_Quit(); }
    } sdl_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
    std::unique_ptr<void, void (*)(void*)> context_{nullptr, SDL_GL_DeleteContext};
};

struct Window::Parts {
    /// The games' tabs come after these.
    static constexpr std::size_t arena_tab = 0, chart_tab = 1, first_game = 2;

    GameSetup setup;
    ArenaTab arena;
    ChartTab chart;
    std::size_t front = arena_tab;
    std::unique_ptr<GameTab> game{};
    Display display{};
    std::optional<LocalTime> last_frame{};

    /// Only the game that the command line names gets its addresses.
    void show(std::size_t tab) {
        if (std::exchange(front, tab) == tab) return;
        game.reset();
        if (tab >= first_game) game = games()[tab - first_game].open_tab(setup);
        setup = {setup.weather};
    }

    void draw_header(const Session& session, const Keys& keys) {
        const Rect row = space_left();
        const std::size_t tabs = first_game + games().size();
        title("legato playground", colour::text);
        ImGui::SameLine(sidebar_width + 2 * gap + 2);
        if (keys.hit('c')) show(front == chart_tab ? arena_tab : chart_tab);
        if (keys.hit('n')) show((front + 1) % tabs);
        for (std::size_t tab = 0; tab < tabs; ++tab) {
            const char* name = tab == arena_tab   ? "Arena"
                               : tab == chart_tab ? "Chart"
                                                  : games()[tab - first_game].title;
            ImGui::PushStyleColor(ImGuiCol_Button,
                                  ImGui::GetColorU32(tab == front ? ImGuiCol_TabActive : ImGuiCol_Tab));
            if (ImGui::Button(name, {100, 0})) show(tab);
            ImGui::PopStyleColor();
            hint("N goes to the next tab. C goes to the chart and back.");
            ImGui::SameLine();
        }
        label({row.max.x, row.min.y + 4}, {1, 0}, game || session.joined() ? colour::muted : colour::red,
              fmt::format("{}   {:.0f} fps", game ? game->status() : session.status(), ImGui::GetIO().Framerate));
        ImGui::NewLine();
    }
};

Window::Window(const GameSetup& setup, const std::string& chart, const Game* game)
    : parts_{new Parts{game != nullptr ? setup : GameSetup{setup.weather}, ArenaTab{setup.weather}, ChartTab{chart}}} {
    if (game != nullptr) parts_->show(Parts::first_game + static_cast<std::size_t>(game - games().data()));
    if (!chart.empty()) parts_->show(Parts::chart_tab);
}

Window::~Window() = default;

bool Window::play(LocalTime now, Session& session, Host* host) {
    const std::optional<Keys> keys = Display::begin_frame();
    if (!keys) return false;
    Parts& parts = *parts_;
    const Duration elapsed = now - std::exchange(parts.last_frame, now).value_or(now);
    parts.arena.advance(now, elapsed, session, parts.front == Parts::arena_tab ? *keys : Keys{});

    if (const auto& file = keys->dropped_file) {
        if (file->ends_with(".osu") || file->ends_with(".osz"))
            parts.show(Parts::chart_tab);
        else if (!parts.game)
            parts.show(Parts::arena_tab);
    }
    parts.draw_header(session, *keys);
    if (parts.game)
        parts.game->play(now, space_left(), *keys);
    else if (parts.front == Parts::chart_tab)
        parts.chart.draw(space_left(), elapsed, *keys);
    else
        parts.arena.draw(space_left(), session, host, *keys);
    parts.display.end_frame();
    return true;
}

Duration Window::refresh_interval() const { return Duration{1s} / parts_->display.refresh_rate(); }

} // namespace playground
