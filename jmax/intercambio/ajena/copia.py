"""The mapped columns, copied to a scratch database and read from there as turns.

Their file cannot be given an index, and its program may be writing: it is read once, quickly.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import msgspec
import sqlcipher3

from jmax.almacen.base import Conexion
from jmax.almacen.clave import clave_al_azar
from jmax.almacen.conexion import conectar
from jmax.core.turno import MAX_NOMBRE, MAX_PISTA, MAX_SEGUNDOS, extracto
from jmax.errores import ErrorJmax
from jmax.idioma import _, plural
from jmax.intercambio.ajena.archivo import FILA, Ajena, citar
from jmax.intercambio.ajena.mapeo import CAMPOS, TABLA, Mapeo
from jmax.intercambio.ajena.valores import Columna, Duda, Lector, identificador
from jmax.intercambio.lineas import MAX_LINEA, Leida, Linea
from jmax.intercambio.mensajes import SIN_MODELO

_ESQUEMA = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;
CREATE TABLE turnos (id UNIQUE, chat, respuesta_id, datos);
CREATE INDEX por_respuesta ON turnos (respuesta_id, chat);
CREATE TABLE pasos (turno, orden, datos);
CREATE INDEX por_turno ON pasos (turno, orden);
CREATE TABLE notas (turno PRIMARY KEY, orden, estrellas, comentario);
BEGIN
"""
_SI_NO = {"si": True, "no": False}
_Fila = dict[str, Any]
_codificar, _decodificar = msgspec.msgpack.encode, msgspec.msgpack.decode


class Copia:
    def __init__(self, nuestra: Conexion, ajena: Ajena, mapeo: Mapeo) -> None:
        """The mapping must have been resolved against the file's tables."""
        self.dudas: dict[str, Duda] = {}
        self.total = 0  # rows in their table of turns
        self._con = nuestra
        self._ajena = ajena
        self._mapeo = mapeo
        self._columnas = mapeo.columnas
        self._fuera: Counter[str] = Counter()  # what is left out, by its cause

    @property
    def pendientes(self) -> list[Duda]:
        return [duda for duda in self.dudas.values() if duda.respuesta is None]

    def llenar(self, parar: Event | None, ultimos: int | None) -> None:
        """With `ultimos`, only that many turns are copied, though every value is looked at."""
        with self._ajena.lectura(parar) as suya:
            lectores = {parte: self._lectores(suya, parte) for parte in self._columnas}
            tabla = citar(self._columnas["turnos"][TABLA])
            (self.total,) = suya.execute(f"SELECT count(*) FROM {tabla}").fetchone()
            if self.pendientes and not ultimos:
                return
            desde = f"LIMIT -1 OFFSET {max(self.total - ultimos, 0)}" if ultimos else ""
            self._copiar_turnos(self._filas(suya, "turnos", lectores["turnos"], desde))
            if "pasos" in lectores:
                de_ellos = self._solo_los_copiados(suya) if ultimos else ""
                self._copiar_pasos(self._filas(suya, "pasos", lectores["pasos"], de_ellos))
            if leer := lectores.get("calificaciones"):
                self._copiar_notas(self._filas(suya, "calificaciones", leer))
        if ultimos:
            del self._fuera["sueltas"]  # those of the other turns
        else:
            self._contar_los_pasos_sueltos()

    def _lectores(self, suya: Conexion, parte: str) -> dict[str, Lector]:
        columnas = self._columnas[parte]
        return {
            nombre: _como_esta
            if nombre == "orden"
            else Columna(
                suya, columnas[TABLA], columnas[nombre], self._mapeo.lectura, self.dudas
            ).lector(campo.clase)
            for nombre, campo in CAMPOS[parte].items()
            if nombre in columnas
        }

    def _filas(
        self, suya: Conexion, parte: str, lectores: dict[str, Lector], final: str = ""
    ) -> Iterator[_Fila]:
        """In the order in which they were written. A field that is not mapped is absent."""
        columnas = self._columnas[parte]
        tabla = columnas[TABLA]
        orden = f"ORDER BY {FILA}" if FILA in self._ajena.tablas[tabla] else ""
        resto = f"{final} {orden}" if final.startswith("WHERE") else f"{orden} {final}"
        elegidas = ", ".join(citar(columnas[campo]) for campo in lectores)
        pares = list(lectores.items())
        for fila in suya.execute(f"SELECT {elegidas} FROM {citar(tabla)} {resto}"):
            yield {campo: leer(valor) for (campo, leer), valor in zip(pares, fila, strict=True)}

    def _solo_los_copiados(self, suya: Conexion) -> str:
        ids = {id for (id,) in self._con.execute("SELECT id FROM turnos")}
        suya.create_function("copiado", 1, lambda valor: identificador(valor) in ids)
        return f"WHERE copiado({citar(self._columnas['pasos']['turno'])})"

    def _copiar_turnos(self, filas: Iterator[_Fila]) -> None:
        columnas = self._columnas["turnos"]
        for fila in filas:
            ids = (fila["id"], fila.get("chat"), _sin_texto(fila.get("respuesta_id")))
            turno = self._turno(fila)
            try:
                if fila["id"] is None:
                    raise sqlcipher3.IntegrityError
                self._con.execute(
                    "INSERT INTO turnos VALUES (?, ?, ?, ?)", (*ids, turno and _codificar(turno))
                )
            except sqlcipher3.IntegrityError:
                raise ErrorJmax(
                    _(
                        "{columna} no sirve de id del turno: se repite o falta («{valor}»). Elige "
                        "otra columna.",
                        columna=f"{columnas[TABLA]}.{columnas['id']}",
                        valor=extracto(fila["id"] or "", 40),
                    )
                ) from None

    def _turno(self, fila: _Fila) -> _Fila | None:
        """None while it is open: it has no result, or its end is a column that is still empty."""
        resultado, inicio = fila.pop("cumplio"), fila.get("inicio")
        sin_final = "fin" in fila and fila["fin"] is None
        if (fin := fila.pop("fin", None)) and inicio and fila.get("segundos") is None:
            segundos = (fin - inicio).total_seconds()
            fila["segundos"] = segundos if 0 <= segundos <= MAX_SEGUNDOS else None
        acabado = fila.get("segundos") or fila.get("agotado")
        if resultado in (None, "abierto") or (resultado == "no" and sin_final and not acabado):
            self._fuera["abiertos"] += 1
            return None
        return fila | {
            "modelo": _nombre(fila["modelo"]) or SIN_MODELO,
            "cumplio": resultado == "si",
            "inicio": inicio and inicio.isoformat(),
            "agotado": _nombre(fila.get("agotado")) or "agotado" * (resultado == "agotado"),
            "interrumpido": resultado == "interrumpido",
            "respuesta_id": _sin_texto(fila.get("respuesta_id")),
            "estrellas": _estrellas(fila),
        }

    def _copiar_pasos(self, filas: Iterator[_Fila]) -> None:
        def pasos() -> Iterator[tuple[object, ...]]:
            for fila in filas:
                if not (herramienta := _nombre(fila["herramienta"])):
                    self._fuera["sin_herramienta"] += 1
                    continue
                turno, orden = fila.pop("turno"), fila.pop("orden", None)
                ok = _SI_NO.get(fila.get("ok") or "")
                if fila.get("error") == "0":  # a flag, or an exit code
                    fila["error"] = None
                # Ours is made from the error, so that it matches those of the other sources.
                firma = None if fila.get("error") else _nombre(fila.get("firma"))
                fila |= {
                    "herramienta": herramienta,
                    "ok": False if ok is None and firma else ok,
                    "firma": firma,
                    "pista": extracto(fila.get("pista") or "", MAX_PISTA),
                    "peldano": _nombre(fila.get("peldano")),
                    "avanzo": _SI_NO.get(fila.get("avanzo") or ""),
                }
                yield turno, orden, _codificar(fila)

        self._con.executemany("INSERT INTO pasos VALUES (?, ?, ?)", pasos())

    def _copiar_notas(self, filas: Iterator[_Fila]) -> None:
        """A rating reaches a turn only if its ids mean exactly one. The latest wins."""
        mapeadas = self._columnas["calificaciones"]
        comunes = [
            c for c in ("respuesta_id", "chat") if c in mapeadas and c in self._columnas["turnos"]
        ]
        if "turno" in mapeadas:
            campos, condicion = ["turno"], "id = ?"
        elif "respuesta_id" in comunes:
            campos, condicion = [*comunes], " AND ".join(f"{c} IS ?" for c in comunes)
            condicion += " AND respuesta_id IS NOT NULL"
        else:
            self._fuera["sin_enlace"] = sum(1 for _fila in filas)
            return
        for fila in filas:
            fila["respuesta_id"] = _sin_texto(fila.get("respuesta_id"))
            turnos = self._con.execute(
                f"SELECT id FROM turnos WHERE {condicion} LIMIT 2", [fila[c] for c in campos]
            ).fetchall()
            if len(turnos) != 1:
                self._fuera["sueltas"] += 1
                continue
            self._con.execute(
                "INSERT INTO notas VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
                " (orden, estrellas, comentario) ="
                " (excluded.orden, excluded.estrellas, excluded.comentario)"
                " WHERE ifnull(excluded.orden >= orden, 1)",
                (turnos[0][0], fila.get("orden"), _estrellas(fila), fila.get("comentario")),
            )

    def _contar_los_pasos_sueltos(self) -> None:
        todos, sueltos = self._con.execute(
            "SELECT count(*), total(NOT EXISTS (SELECT 1 FROM turnos WHERE id = turno)) FROM pasos"
        ).fetchone()
        self._fuera["sin_turno"] = int(sueltos)
        if todos and sueltos == todos and self.total:
            raise ErrorJmax(
                _(
                    "Ningún paso casa con un turno: {de_pasos} y {de_turnos} no tienen los mismos "
                    "ids. Elige otras columnas.",
                    de_pasos=self._entera("pasos", "turno"),
                    de_turnos=self._entera("turnos", "id"),
                )
            )

    def _entera(self, parte: str, campo: str) -> str:
        return f"{self._columnas[parte][TABLA]}.{self._columnas[parte][campo]}"

    @property
    def terminados(self) -> int:
        return int(self._con.execute("SELECT count(datos) FROM turnos").fetchone()[0])

    def leer(self) -> Iterator[Leida]:
        for id, datos, estrellas, comentario in self._con.execute(
            "SELECT id, datos, estrellas, comentario FROM turnos LEFT JOIN notas ON turno = id"
            " WHERE datos IS NOT NULL ORDER BY turnos.rowid"
        ):
            turno, peso = _decodificar(datos), len(datos)
            if estrellas:
                turno |= {"estrellas": estrellas, "comentario": comentario}
            turno["pasos"] = []
            for (paso,) in self._con.execute(
                "SELECT datos FROM pasos WHERE turno = ? ORDER BY orden, rowid", (id,)
            ):
                turno["pasos"].append(_decodificar(paso))
                if (peso := peso + len(paso)) > 4 * MAX_LINEA:
                    break
            try:
                if peso > 4 * MAX_LINEA:
                    raise ValueError(_("pasa de {n} MB", n=4 * MAX_LINEA // 10**6))
                linea = msgspec.convert(turno, Linea)
            except ValueError as error:
                raise ErrorJmax(
                    _("El turno {id} no vale: {causa}.", id=extracto(id, 60), causa=error)
                ) from error
            yield Leida(linea, peso)

    def avisos(self) -> tuple[str, ...]:
        """What was left out, in words."""
        n = self._fuera
        frases = {
            "abiertos": plural(
                "{n} turno sigue abierto, y vendrá cuando acabe.",
                "{n} turnos siguen abiertos, y vendrán cuando acaben.",
                n["abiertos"],
            ),
            "sin_turno": plural(
                "{n} paso no es de ningún turno.",
                "{n} pasos no son de ningún turno.",
                n["sin_turno"],
            ),
            "sin_herramienta": plural(
                "{n} paso sin herramienta se queda fuera.",
                "{n} pasos sin herramienta se quedan fuera.",
                n["sin_herramienta"],
            ),
            "sueltas": plural(
                "{n} calificación no casa con un solo turno, y se queda fuera.",
                "{n} calificaciones no casan con un solo turno, y se quedan fuera.",
                n["sueltas"],
            ),
            "sin_enlace": _(
                "Las calificaciones se quedan fuera: necesitan el id del turno, o el de la "
                "respuesta en las dos tablas."
            ),
        }
        dichas = [frase for causa, frase in frases.items() if n[causa]]
        if "pasos" not in self._columnas:
            dichas.append(_("Sin tabla de pasos, cada turno cuenta con 0 pasos."))
        elif not self._columnas["pasos"].keys() & {"ok", "error", "firma"}:
            dichas.append(_("Sin columna de error, todos los pasos cuentan como buenos."))
        return tuple(dichas)


@contextmanager
def copiar(
    ajena: Ajena, mapeo: Mapeo, parar: Event | None = None, ultimos: int | None = None
) -> Iterator[Copia]:
    """The scratch file is encrypted with a key that only this process ever knows."""
    try:
        with (
            TemporaryDirectory(prefix="jmax-") as carpeta,
            closing(conectar(Path(carpeta, "copia.db").absolute(), clave_al_azar(), "rwc")) as con,
        ):
            con.executescript(_ESQUEMA)
            copia = Copia(con, ajena, mapeo)
            copia.llenar(parar, ultimos)
            con.execute("COMMIT")
            yield copia
    except (OSError, sqlcipher3.OperationalError) as error:
        raise ErrorJmax(
            _("No se puede usar la carpeta temporal ({causa}). Libera espacio.", causa=error)
        ) from error


def _como_esta(valor: object) -> object:
    """An order that was written as text still goes 9, 10."""
    return int(valor) if isinstance(valor, str) and re.fullmatch("[0-9]{1,18}", valor) else valor


def _nombre(texto: str | None) -> str | None:
    return extracto((texto or "").strip(), MAX_NOMBRE) or None


def _estrellas(fila: _Fila) -> int | None:
    return int(fila["estrellas"]) if fila.get("estrellas") else None


def _sin_texto(id: str | None) -> str | None:
    """An answer may be keyed by its own words, and an id leaves in an export that has no text."""
    if id is None or (" " not in id and len(id) <= MAX_NOMBRE):
        return id
    return blake2b(id.encode(), digest_size=12).hexdigest()
