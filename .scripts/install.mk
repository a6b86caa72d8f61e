# The libraries, the man page, and getting them and the sources to other machines.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
OBJCOPY ?= objcopy

defined = $(shell sed -n 's/^.define $(1) "*\([0-9.]*\).*/\1/p' world/include/livelink/base.h)
VERSION := $(call defined,LL_VERSION)
ABI := $(call defined,LL_ABI_VERSION)

# --- Libraries ---
# A game links one or the other. Each starts as a single object, so that the static one can hide
# its inside as the shared one does.

LIBRARIES := livelink livelink-core
LIBRARY_FILES := $(foreach name,$(LIBRARIES),lib$(name).a lib$(name).so.$(ABI))
needs-livelink = $(filter-out %.o,$(SERVER_LIBS))
needs-livelink-core = $(LIBS)
about-livelink = A scene and its live world, with the server that edits them
about-livelink-core = A scene and its live world, without the server

.PHONY: install uninstall dist
all: $(addprefix $(BUILD)/lib/,$(LIBRARY_FILES)) $(BUILD)/livelink.1

$(BUILD)/lib/livelink.o: $(call plain,$(LIBRARY_SOURCES) $(EMBEDDED_SOURCES)) $(BUILD)/inspector.o \
		| $(BUILD)/llhttp/ready
	@mkdir -p $(@D)
	$(call say,LINK) $(CC) -r -nostdlib $^ $(filter %.o,$(SERVER_LIBS)) -o $@

# From the archive it takes only what the others call.
$(BUILD)/lib/livelink-core.o: $(call plain,$(filter world/%,$(LIBRARY_SOURCES)) \
		server/embed/game.c server/project.c server/disk.c server/section_folder.c \
		server/modules/modules.c server/modules/library.c) $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(call say,LINK) $(CC) -r -nostdlib $^ -o $@

$(BUILD)/lib/lib%.a: $(BUILD)/lib/%.o
	@rm -f $@ && $(OBJCOPY) --localize-hidden $< $(@:.a=.o)
	$(call say,AR) $(AR) rcs $@ $(@:.a=.o) && rm $(@:.a=.o)

$(BUILD)/lib/lib%.so.$(ABI): $(BUILD)/lib/%.o
	$(call say,LINK) $(CC) -shared $(CFLAGS) $(LDFLAGS) -Wl,-soname,$(@F),--as-needed,-z,defs \
		-Wl,-Bsymbolic-functions $< $(needs-$*) -o $@

$(BUILD)/livelink.1: $(BUILD)/livelink .scripts/man.sh
	$(call say,MAN) .scripts/man.sh $< > $@

# --- Installing ---

SHARE = $(DATADIR)/livelink
HEADERS := $(wildcard world/include/livelink/*.h)
# Copies the sources in folder $(1) to folder $(2).
copy_sources = (cd $(1) && "$(CURDIR)/.scripts/sources.sh") | while IFS= read -r file; do \
	install -D -m 644 "$(1)/$$file" "$(DESTDIR)$(2)/$$file" || exit; done

define install_library
install -m 644 $(BUILD)/lib/lib$(1).a $(BUILD)/lib/lib$(1).so.$(ABI) "$(DESTDIR)$(LIBDIR)"
ln -sf lib$(1).so.$(ABI) "$(DESTDIR)$(LIBDIR)/lib$(1).so"
printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' \
	'clientdir=$(SHARE)/clients/c' 'static_libs=$${libdir}/lib$(1).a $(needs-$(1))' '' \
	'Name: $(1)' 'Description: $(about-$(1))' 'Version: $(VERSION)' 'Cflags: -I$${includedir}' \
	'Libs: -L$${libdir} -l$(1)' 'Libs.private: $(needs-$(1))' \
	| install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/$(1).pc"

endef

# The loader finds libraries in the system's own folders only through its cache.
refresh_loader = $(if $(DESTDIR),,$(if $(filter /usr /usr/local,$(PREFIX)),ldconfig || true))

$(if $(V),,.SILENT: install uninstall dist)

install: all
	install -D -m 755 $(BUILD)/livelink "$(DESTDIR)$(BINDIR)/livelink"
	install -D -m 644 $(BUILD)/livelink.1 "$(DESTDIR)$(DATADIR)/man/man1/livelink.1"
	install -d "$(DESTDIR)$(INCLUDEDIR)/livelink" "$(DESTDIR)$(LIBDIR)" "$(DESTDIR)$(SHARE)"
	install -m 644 $(HEADERS) "$(DESTDIR)$(INCLUDEDIR)/livelink"
	$(foreach name,$(LIBRARIES),$(call install_library,$(name)))
	install -m 644 LICENSE README.md "$(DESTDIR)$(SHARE)"
	$(call copy_sources,docs,$(SHARE)/docs)
	$(call copy_sources,examples,$(SHARE)/examples)
	$(call copy_sources,protocol/clients/c,$(SHARE)/clients/c)
	$(refresh_loader)
	echo "Installed livelink $(VERSION) in $(DESTDIR)$(PREFIX)"

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/livelink" "$(DESTDIR)$(DATADIR)/man/man1/livelink.1" \
		$(foreach file,$(LIBRARY_FILES) $(LIBRARIES:%=lib%.so) $(LIBRARIES:%=pkgconfig/%.pc), \
			"$(DESTDIR)$(LIBDIR)/$(file)")
	rm -rf "$(DESTDIR)$(INCLUDEDIR)/livelink" \
		$(foreach name,docs examples clients LICENSE README.md,"$(DESTDIR)$(SHARE)/$(name)")
	rmdir "$(DESTDIR)$(SHARE)" 2>/dev/null || true
	$(refresh_loader)
	echo "Removed livelink from $(DESTDIR)$(PREFIX)"

# --- The source archive ---

RELEASE = livelink-$(VERSION)
STAGE = $(BUILD)/dist/$(RELEASE)

dist: $(INSPECTOR)
	rm -rf $(STAGE) && mkdir -p $(STAGE)/$(dir $(PREBUILT_INSPECTOR))
	.scripts/sources.sh | grep -v '^$(BUILD)/' | tar -cf - -T - | tar -xf - -C $(STAGE)
	cp $< $(STAGE)/$(PREBUILT_INSPECTOR)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		-C $(BUILD)/dist $(RELEASE)
	rm -rf $(BUILD)/dist
	echo $(BUILD)/$(RELEASE).tar.gz
