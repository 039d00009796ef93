"""The demo's invented models, tasks and faults. `{x}` stands for a file's name."""

from dataclasses import dataclass

from jmax.core.turno import Donde


@dataclass(frozen=True, slots=True)
class Modelo:
    nombre: str
    donde: Donde
    peso: int  # its share of the turns
    piensa: float  # seconds before each call
    acierta: float  # chance of a useful answer when nothing gets in the way
    se_atasca: float
    se_calla: float = 0.0
    empeora: bool = False  # takes more and more steps in the last weeks


@dataclass(frozen=True, slots=True)
class Fallo:
    error: str
    probabilidad: float
    salidas: tuple[str | None, ...]  # the model's next move, drawn evenly; None is giving up
    con_buena_pista: tuple[str | None, ...] = ()  # instead, once it is given PISTA_REESCRITA


@dataclass(frozen=True, slots=True)
class Herramienta:
    argumentos: str
    resultado: str
    segundos: float
    fallos: tuple[Fallo, ...] = ()


@dataclass(frozen=True, slots=True)
class Tarea:
    pregunta: str
    respuesta: str
    herramientas: tuple[str, ...]


MODELOS = (
    Modelo("local-27b", "local", 35, piensa=17, acierta=0.97, se_atasca=0.08, se_calla=0.012),
    Modelo("nube-grande", "nube", 30, piensa=4.5, acierta=0.99, se_atasca=0.02),
    Modelo("local-8b", "local", 35, piensa=6, acierta=0.8, se_atasca=0.2, empeora=True),
)

ARCHIVOS = (
    *("facturas-2026", "presupuesto-obra", "acta-reunión", "inventario", "nóminas-marzo"),
    *("contrato-alquiler", "pedidos", "informe-anual", "tarifas", "albaranes", "agenda"),
)

_NO_EXISTE = r"No existe la ruta indicada: C:\Documentos\Mis cosas\{x}.txt"
HERRAMIENTAS = {
    "fs_list": Herramienta('{"path": "Documentos"}', "12 archivos, 3 carpetas", 0.03),
    "fs_search": Herramienta('{"pattern": "{x}"}', "Documentos/Archivo/{x}.txt", 0.9),
    "fs_read": Herramienta(
        '{"path": "{x}.txt"}',
        "Concepto;Fecha;Importe…",
        0.05,
        (Fallo(_NO_EXISTE, 0.12, ("fs_search",) * 7 + ("fs_list",)),),
    ),
    "fs_edit": Herramienta(
        '{"path": "{x}.txt", "old": "IVA 18", "new": "IVA 21"}',
        "1 cambio",
        0.06,
        (Fallo("No se encontró el texto buscado en {x}.txt", 0.2, ("fs_read",) * 5 + (None,)),),
    ),
    "fs_write": Herramienta(
        '{"path": "resumen-{x}.md", "content": "# Resumen…"}',
        "Guardado",
        0.08,
        (Fallo("Permiso denegado: resumen-{x}.md", 0.06, ("fs_list", "fs_write", "bash", None)),),
    ),
    "bash": Herramienta(
        '{"command": "python totales.py {x}.csv"}',
        "Total: 18 240,50",
        3.5,
        (
            Fallo(
                'Exit code 1\nTraceback (most recent call last):\n  File "totales.py", line 14\n'
                "    total += float(fila['importe'])\nKeyError: 'importe'",
                0.12,
                ("bash",) * 4 + ("fs_read",),
            ),
        ),
    ),
    "ui_snapshot": Herramienta('{"ventana": "Contabilidad"}', "41 controles", 1.4),
    "ui_click": Herramienta(
        '{"ref": "e12"}',
        "Hecho",
        0.7,
        (Fallo("El control e12 ya no está en pantalla", 0.18, ("ui_snapshot",)),),
    ),
    "web_fetch": Herramienta(
        '{"url": "https://example.com/{x}"}',
        "Tarifas vigentes desde enero…",
        6.0,
        (
            Fallo(
                "Demasiadas peticiones seguidas",
                0.5,
                (None, None, "fs_list", "web_fetch"),
                ("web_fetch",),
            ),
            Fallo("HTTP 403 Forbidden al pedir https://example.com/{x}", 0.12, (None,)),
            Fallo("Se agotó el tiempo de espera tras 30 s", 0.08, ("web_fetch",)),
        ),
    ),
    "pdf_extract": Herramienta(
        '{"path": "{x}.pdf"}',
        "4 páginas, 1 812 palabras",
        11.0,
        (Fallo("El documento {x}.pdf no tiene capa de texto", 0.22, (None,)),),
    ),
}

TAREAS = (
    Tarea(
        "Resume {x} en cinco líneas y guárdalo",
        "He leído {x} y he guardado un resumen de cinco líneas en resumen-{x}.md.",
        ("fs_list", "fs_read", "fs_write"),
    ),
    Tarea(
        "¿Cuánto suma la columna de importes de {x}?",
        "Los importes de {x} suman 18 240,50 €. Hay dos filas sin fecha, que he contado igual.",
        ("fs_search", "fs_read", "bash"),
    ),
    Tarea(
        "Cambia el IVA al 21 % en {x}",
        "He cambiado el IVA al 21 % en {x}. El total pasa de 1 180 € a 1 210 €.",
        ("fs_read", "fs_edit", "fs_read"),
    ),
    Tarea(
        "Abre Contabilidad y exporta {x}",
        "He exportado {x} desde Contabilidad. El archivo está en Documentos.",
        ("ui_snapshot", "ui_click", "ui_click", "fs_list"),
    ),
    Tarea(
        "Compara {x} con las tarifas de la web del proveedor",
        "Tres precios de {x} están por encima de la tarifa publicada; el resto coincide.",
        ("web_fetch", "fs_read", "bash", "fs_write"),
    ),
    Tarea(
        "Saca las fechas de vencimiento del PDF de {x}",
        "En {x} hay tres vencimientos: 15 de enero, 15 de abril y 15 de julio.",
        ("fs_search", "pdf_extract", "fs_write"),
    ),
    Tarea(
        "¿Dónde guardé {x}?",
        "Está en Documentos/Archivo, y se modificó por última vez el lunes.",
        ("fs_search", "fs_read"),
    ),
)

FIRMA_REESCRITA = "web:demasiadas peticiones seguidas"
PISTA_REESCRITA = "El sitio limita las peticiones. Espera unos segundos y repite web_fetch."

# One that works, one that cannot, and one that is rewritten later.
PISTAS = {
    FIRMA_REESCRITA: "Algo ha ido mal con la web.",
    "ui_click": "La ventana ha cambiado. Pide otro ui_snapshot y usa la referencia nueva.",
    "pdf_extract": "Vuelve a intentarlo.",
}
