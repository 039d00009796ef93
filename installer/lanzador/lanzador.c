/* Runs one entry point on the Python in ..\python, inside this process.
 *
 * Python is loaded by hand, not linked, so that even a missing DLL ends in a message of ours.
 * The build writes datos.h for each entry point. */

#define Py_NO_ENABLE_SHARED
#include <Python.h>
#include <shlobj.h>
#include <windows.h>

#include "datos.h"

#define LARGO 4096
#define FORMAR(destino, ...) _snwprintf(destino, ARRAYSIZE(destino) - 1, __VA_ARGS__)
#define PY(funcion) ((__typeof__(&funcion))buscar(#funcion))

static wchar_t carpeta[LARGO];
static HMODULE python;

static BOOL en_ingles(void) {
    const wchar_t *idioma = _wgetenv(L"JMAX_IDIOMA");
    if (idioma && (!wcscmp(idioma, L"es") || !wcscmp(idioma, L"en")))
        return idioma[1] == L'n';
    return PRIMARYLANGID(GetUserDefaultUILanguage()) == LANG_ENGLISH;
}

static void escribir(HANDLE salida, const wchar_t *texto) {
    static char bytes[12 * LARGO];
    DWORD hechos;
    if (WriteConsoleW(salida, texto, wcslen(texto), &hechos, NULL))
        return;
    int n = WideCharToMultiByte(CP_UTF8, 0, texto, wcslen(texto), bytes, sizeof bytes, NULL, NULL);
    WriteFile(salida, bytes, n, &hechos, NULL);
}

/* Appends to the window's own log, and returns its path. */
static const wchar_t *anotar(const wchar_t *detalle) {
    static wchar_t casa[LARGO], ruta[LARGO], linea[4 * LARGO];
    const wchar_t *propia = _wgetenv(L"JMAX_HOME");
    if (propia && *propia) {
        GetFullPathNameW(propia, LARGO, casa, NULL);
    } else {
        SHGetFolderPathW(NULL, CSIDL_LOCAL_APPDATA, NULL, SHGFP_TYPE_CURRENT, casa);
        wcscat(casa, L"\\JMAX");
    }
    FORMAR(ruta, L"%ls\\registro", casa);
    SHCreateDirectoryExW(NULL, ruta, NULL);
    FORMAR(ruta, L"%ls\\registro\\panel.log", casa);

    SYSTEMTIME t;
    GetLocalTime(&t);
    FORMAR(linea, L"%d-%02d-%02d %02d:%02d:%02d CRITICAL " ARCHIVO " " VERSION ": %ls\r\n",
           t.wYear, t.wMonth, t.wDay, t.wHour, t.wMinute, t.wSecond, detalle);
    HANDLE registro = CreateFileW(ruta, FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                                  OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    escribir(registro, linea);
    CloseHandle(registro);
    return ruta;
}

/* The last line of `detalle` is the cause, which the user sees. The log gets all of it. */
static _Noreturn void fallar(const wchar_t *detalle) {
    static wchar_t mensaje[3 * LARGO];
    const wchar_t *salto = wcsrchr(detalle, L'\n');
    FORMAR(mensaje,
           en_ingles()
               ? L"JMAX Panel could not start.\n\n%.400ls\n\n"
                 L"Run the JMAX installer again: it repairs the program and keeps your data and "
                 L"your hints. If that does not help, the details are in this log:\n\n%ls\n"
               : L"JMAX Panel no ha podido arrancar.\n\n%.400ls\n\n"
                 L"Ejecuta otra vez el instalador de JMAX: repara el programa y conserva tus datos "
                 L"y tus pistas. Si no basta, los detalles están en este registro:\n\n%ls\n",
           salto ? salto + 1 : detalle, anotar(detalle));
    if (VENTANA)
        MessageBoxW(NULL, mensaje, L"JMAX Panel", MB_ICONERROR | MB_SETFOREGROUND);
    else
        escribir(GetStdHandle(STD_ERROR_HANDLE), mensaje);
    /* Not exit(): a half-loaded Qt may crash while it unloads. */
    TerminateProcess(GetCurrentProcess(), 1);
    __builtin_unreachable();
}

static const wchar_t *dentro(const wchar_t *nombre) {
    static wchar_t ruta[LARGO];
    FORMAR(ruta, L"%ls\\%ls", carpeta, nombre);
    return ruta;
}

static _Noreturn void falta(const wchar_t *nombre) {
    static wchar_t causa[LARGO];
    DWORD error = GetLastError();
    FORMAR(causa,
           en_ingles() ? L"%ls is missing or cannot be loaded (error %lu)."
                       : L"Falta %ls o no se puede cargar (error %lu).",
           dentro(nombre), error);
    fallar(causa);
}

static void exigir(const wchar_t *nombre) {
    if (GetFileAttributesW(dentro(nombre)) == INVALID_FILE_ATTRIBUTES)
        falta(nombre);
}

static void *buscar(const char *funcion) {
    void *direccion = (void *)GetProcAddress(python, funcion);
    if (!direccion)
        falta(PYTHON L".dll");
    return direccion;
}

static void comprobar(PyStatus estado) {
    static wchar_t causa[LARGO];
    if (PY(PyStatus_Exception)(estado)) {
        FORMAR(causa, L"Python: %hs", estado.err_msg ? estado.err_msg : "exit");
        fallar(causa);
    }
}

static void cargar(void) {
    GetModuleFileNameW(NULL, carpeta, LARGO - 16);
    *wcsrchr(carpeta, L'\\') = 0;
    wcscpy(wcsrchr(carpeta, L'\\'), L"\\python");

    /* Without the first, Python would go looking for another one. Without the second, Qt aborts. */
    exigir(PYTHON L"._pth");
    if (VENTANA)
        exigir(L"Lib\\site-packages\\PySide6\\plugins\\platforms\\qwindows.dll");

    /* Extension modules count on finding the DLLs that lie beside python.exe. */
    ((void *(WINAPI *)(const wchar_t *))(void *)GetProcAddress(GetModuleHandleW(L"kernel32"),
                                                               "AddDllDirectory"))(carpeta);
    UINT modo = SetErrorMode(SEM_FAILCRITICALERRORS);
    python = LoadLibraryExW(dentro(PYTHON L".dll"), NULL,
                            LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!python)
        falta(PYTHON L".dll");
    SetErrorMode(modo);
}

int wmain(int argc, wchar_t **argv) {
    cargar();

    PyConfig config;
    PY(PyConfig_InitPythonConfig)(&config);
    config.isolated = 1;
    config.parse_argv = 0;
    comprobar(PY(PyConfig_SetArgv)(&config, argc, argv));
    comprobar(PY(PyConfig_SetString)(&config, &config.executable, dentro(L"python.exe")));
    comprobar(PY(Py_InitializeFromConfig)(&config));

    PyObject *arranque = PY(PyImport_ImportModule)("jmax_windows.arranque");
    PyObject *final =
        arranque ? PY(PyObject_CallMethod)(arranque, "ejecutar", "si", ENTRADA, VENTANA) : NULL;
    if (!final)
        falta(L"Lib\\site-packages\\jmax_windows\\arranque.py");
    if (PyUnicode_Check(final))
        fallar(PY(PyUnicode_AsWideCharString)(final, NULL));
    int codigo = PY(PyLong_AsLong)(final);
    return PY(Py_FinalizeEx)() < 0 ? 120 : codigo;
}
