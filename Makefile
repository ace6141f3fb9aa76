# make          builds build/starkeep
# make demo     installs what is missing, builds, and opens the console on sample data
# make test     installs what is missing, builds, and runs the tests
#               ONLY=PATTERN or EXCEPT=PATTERN picks some; SANITIZE=address or thread checks them
# make soak     kills loaders, an agent and a reader at random, KILLS times
# make lint     checks formatting and runs clang-tidy
# make fuzz     feeds each reader random input for FUZZ_SECONDS, under clang's sanitizers
# make bench    times loads of MEMBERS members against DuckDB; GROUPS picks some
# make bench-console  times the console on ROWS rows
# make picture  draws docs/console.svg from the console on the demo
# make install  installs under PREFIX, inside DESTDIR; `make uninstall` removes it again
# make deb      builds a Debian package in build/

VERSION  := 0.1.0
BUILD    ?= build$(SANITIZE:%=/%)
PREFIX   ?= /usr/local
CFLAGS   ?= -O2 -g
JOBS     ?= $(shell nproc)
PACKAGES := glib-2.0 sqlite3 ncursesw yaml-0.1 libxxhash zlib libpq libxml-2.0 minizip yajl

# The code is C23, for GCC 16 or later. Debian names a GCC that isn't its default by the version.
ifeq ($(origin CC),default)
CC = $(eval CC := $$(if $$(shell command -v gcc-16),gcc-16,gcc))$(CC)
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
            -Wmissing-prototypes -Wold-style-definition -Wformat=2 -Wundef -Wvla \
            -Wwrite-strings $(if $(WERROR),-Werror)

ifeq ($(SANITIZE),address)
CFLAGS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
else ifeq ($(SANITIZE),thread)
CFLAGS  := -O1 -g1 -fsanitize=thread
WRAPPER := tests/sanitize/glib_locks.c
WRAPPING = $(foreach name,$(shell grep ^WRAP $(WRAPPER) | cut -d, -f2),-Xlinker --wrap=$(name)) \
           -l:libglib-2.0.a -lpcre2-8
else ifdef SANITIZE
$(error SANITIZE is address or thread)
endif
ifdef SANITIZE
# A finding must not look like the status 1 that a test may expect of the program.
export ASAN_OPTIONS  := exitcode=99
export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1
export TSAN_OPTIONS  := exitcode=99:halt_on_error=1
export G_SLICE       := always-malloc
export G_DEBUG       := fatal-criticals
endif

# Expanded on first use, so that `make demo` and `make test` can install the packages first.
INCLUDES  = $(eval INCLUDES := \
                $$(patsubst -I%,-isystem %,$$(shell pkg-config --cflags $(PACKAGES))))$(INCLUDES)
COMPILE   = -std=c23 -D_GNU_SOURCE -DSTARKEEP_VERSION='"$(VERSION)"' -I. $(INCLUDES) \
            $(WARNINGS) $(CPPFLAGS)
LIBRARIES = -Wl,--as-needed $(WRAPPING) $(SQLITE) $(shell pkg-config --libs $(PACKAGES)) -lm -pthread
# Linked in, SQLite inserts a tenth faster. SQLITE= takes the shared library instead.
SQLITE   ?= $(wildcard $(shell pkg-config --variable=libdir sqlite3)/libsqlite3.a)

find      = $(sort $(shell find $(1) -name '$(2)'))
objects   = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
SOURCES  := $(filter-out tui/main.c,$(call find,db core tui,*.c))
SUPPORT  := $(filter-out tests/faults/test_%,$(call find,tests/support tests/faults,*.c))
TESTS    := $(patsubst %.c,$(BUILD)/%,$(shell find tests -name 'test_*.c' | sort | \
                grep -E '$(ONLY)' | grep -Ev '$(or $(EXCEPT),^$$)'))
ALL_CODE := $(call find,db core tui tests,*.[ch])

.PHONY: all demo test soak lint fuzz bench bench-console picture install uninstall deb format clean
.PHONY: compiler
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/starkeep

demo:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory -j$(JOBS) all
	$(BUILD)/starkeep demo

test:
	@scripts/install-packages build test
	@$(MAKE) --no-print-directory -j$(JOBS) all $(TESTS)
	@JOBS=$(JOBS) STARKEEP_PROGRAM=$(abspath $(BUILD)/starkeep) scripts/with-postgres \
	    scripts/run-tests $(TESTS)

KILLS ?= 1000

soak:
	@PATIENCE=0 STARKEEP_SOAK_KILLS=$(KILLS) $(MAKE) --no-print-directory test ONLY=test_soak

lint: $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c,$(ALL_CODE)))
	clang-format-22 --dry-run --Werror $(ALL_CODE)

FUZZ_SECONDS ?= 60
FUZZERS      ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(call find,tests/fuzz,fuzz_*.c))

fuzz:
	@scripts/install-packages build fuzz
	@$(MAKE) --no-print-directory -j$(JOBS) BUILD=$(BUILD)/fuzz CC=clang-22 \
	    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' \
	    $(FUZZERS:%=$(BUILD)/fuzz/fuzz_%)
	@for name in $(FUZZERS); do \
	    echo "FUZZ $$name"; mkdir -p $(BUILD)/fuzz/corpus/$$name; \
	    G_SLICE=always-malloc G_DEBUG=fatal-criticals $(BUILD)/fuzz/fuzz_$$name -verbosity=0 \
	        -print_funcs=0 -print_final_stats=1 \
	        -timeout=10 -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(BUILD)/fuzz/$$name- \
	        $(BUILD)/fuzz/corpus/$$name tests/fuzz/seeds/$$name || exit 1; \
	done

bench:
	@scripts/install-packages build bench
	@$(MAKE) --no-print-directory -j$(JOBS) all
	tests/bench/loads $(BUILD)/starkeep $(GROUPS)

bench-console: all $(BUILD)/tests/bench/console
	STARKEEP_PROGRAM=$(abspath $(BUILD)/starkeep) $(BUILD)/tests/bench/console

picture: all $(BUILD)/tests/picture/screen_to_svg
	tests/picture/take $(abspath $(BUILD)) docs/console.svg

install: all
	scripts/install-files install "$(DESTDIR)" "$(PREFIX)" $(BUILD)/starkeep

uninstall:
	scripts/install-files remove "$(DESTDIR)" "$(PREFIX)"

deb:
	@scripts/install-packages build deb
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@scripts/make-deb $(BUILD) $(VERSION)

compiler:
	@printf '#if !defined __clang__ && __GNUC__ < 16\n#error\n#endif\n' | $(CC) -E - >/dev/null 2>&1 || \
	    { echo "Starkeep needs GCC 16 or later: install it, or name it with CC=" >&2; exit 1; }

format:
	clang-format-22 -i $(ALL_CODE)

clean:
	rm -rf $(BUILD)

$(BUILD)/starkeep: $(call objects,tui/main.c $(WRAPPER)) $(BUILD)/libstarkeep.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/tests/%: $(call objects,tests/%.c $(WRAPPER)) $(BUILD)/libsupport.a $(BUILD)/libstarkeep.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

$(BUILD)/fuzz_%: $(call objects,tests/fuzz/fuzz_%.c tests/fuzz/fuzz.c) $(BUILD)/libstarkeep.a
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

$(BUILD)/libstarkeep.a: $(call objects,$(SOURCES))
$(BUILD)/libsupport.a: $(call objects,$(SUPPORT))
$(BUILD)/%.a:
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/objects/%.o: %.c | compiler
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(COMPILE) $(CFLAGS) -pthread -MMD -MP -c -o $@ $<

$(BUILD)/lint/%.c.ok: %.c $(BUILD)/objects/%.o .clang-tidy
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@clang-tidy-22 --quiet $< -- $(COMPILE) > $@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

-include $(patsubst %.o,%.d,$(call objects,$(filter %.c,$(ALL_CODE))))
