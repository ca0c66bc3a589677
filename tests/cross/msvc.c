/* What Rust's standard library for MSVC takes from Microsoft's C runtime, and MinGW's lacks. */

int _fltused;
void *type_info_vtable __asm__("\"??_7type_info@@6B@\"");
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");
