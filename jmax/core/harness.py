"""The harness's rules, as plain literals.

JMAX reads this file as text and never runs it. Edit it by hand, in the window or with
`jmax pistas`; a running harness uses the change from its next step.
"""

# What the model is told after a failed step. A key is an error signature, a tool name or "*".
# The order of choice: the signature's hint, the learned one, the tool's, then "*".
_HINTS: dict[str, str] = {
    "fs_edit": "Lee el archivo con fs_read y copia en `old` el fragmento exacto que quieres cambiar.",
    "bash": "Lee la salida del comando y corrige lo que señala antes de lanzarlo otra vez.",
    "*": "La llamada ha fallado. Lee el error y cambia los argumentos o prueba otra herramienta.",
}
