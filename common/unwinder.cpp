#include "common/unwinder.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// NOLINTBEGIN(performance-no-int-to-ptr): ELF's tables hold addresses as numbers
namespace hipcv {
namespace {

const link_map* library_at(const void* address) {
  Dl_info ignored;
  void* library = nullptr;
  return dladdr1(address, &ignored, &library, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(library)
                                                                    : nullptr;
}

/// Returns the place in a library's global offset table that holds its _Unwind_Resume, or null.
void** resume_slot_of(const link_map& library) {
  std::array<std::uintptr_t, DT_JMPREL + 1> tags{};
  for (const ElfW(Dyn)* entry = library.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag > 0 && entry->d_tag <= DT_JMPREL) tags[entry->d_tag] = entry->d_un.d_ptr;
  }
  if (sizeof(void*) != sizeof(Elf64_Addr) || tags[DT_STRTAB] < library.l_addr) return nullptr;
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(tags[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(tags[DT_STRTAB]);
  for (const auto& [start, bytes] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
    for (const Elf64_Rela& place :
         std::span(reinterpret_cast<const Elf64_Rela*>(tags[start]), tags[bytes] / sizeof(Elf64_Rela))) {
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(place.r_info)];
      if (symbol.st_shndx == SHN_UNDEF && std::string_view(names + symbol.st_name) == "_Unwind_Resume") {
        return reinterpret_cast<void**>(library.l_addr + place.r_offset);
      }
    }
  }
  return nullptr;
}

/// Returns whether the loader protected this page of a shared library once it had filled it.
bool is_kept_read_only(const link_map& library, const void* page, std::uintptr_t page_bytes) {
  const auto* file = reinterpret_cast<const Elf64_Ehdr*>(library.l_addr);
  const std::uintptr_t end = reinterpret_cast<std::uintptr_t>(page) + page_bytes - library.l_addr;
  return std::ranges::any_of(
      std::span(reinterpret_cast<const Elf64_Phdr*>(library.l_addr + file->e_phoff), file->e_phnum),
      [&](const Elf64_Phdr& part) {
        return part.p_type == PT_GNU_RELRO && end > part.p_vaddr && end <= part.p_vaddr + part.p_memsz;
      });
}

}  // namespace

void use_cxx_unwinder_from(const void* address) {
  const link_map* cxx = library_at(dlsym(RTLD_DEFAULT, "__gxx_personality_v0"));
  void* const* wanted = cxx != nullptr ? resume_slot_of(*cxx) : nullptr;
  // A slot that points into its own library is not bound yet, and will get what everybody gets.
  const void* usual = dlsym(RTLD_DEFAULT, "_Unwind_Resume");
  if (wanted == nullptr || library_at(*wanted) == cxx || *wanted == usual) return;
  const auto page_bytes = static_cast<std::uintptr_t>(getpagesize());
  for (const link_map* library = library_at(address); library != nullptr; library = library->l_next) {
    void** slot = resume_slot_of(*library);
    if (slot == nullptr || (*slot != usual && library_at(*slot) != library)) continue;
    void* page = reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(slot) / page_bytes * page_bytes);
    if (mprotect(page, page_bytes, PROT_READ | PROT_WRITE) != 0) continue;
    *slot = *wanted;
    if (is_kept_read_only(*library, page, page_bytes)) mprotect(page, page_bytes, PROT_READ);
  }
}

}  // namespace hipcv
// NOLINTEND(performance-no-int-to-ptr)
