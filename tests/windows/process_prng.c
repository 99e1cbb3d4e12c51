// Rust programs take random bytes from bcryptprimitives.dll, which Windows 10 has and Wine 8 lacks.
// This stands in for it in the tests. It is not shipped.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) {
    return RtlGenRandom(bytes, (ULONG)length);
}
