"""Changes to `_HINTS`: promotion, history, undo, and the merge after a new installation."""

import difflib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from jmax.almacen.base import Base, Conexion
from jmax.core import literal
from jmax.core.anteriores import anteriores
from jmax.core.archivo import Archivo, Instalacion, archivo_cambiado
from jmax.core.turno import MAX_NOMBRE, MAX_PISTA, guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _, marcar

Tipo = Literal["promover", "quitar", "deshacer", "a mano", "instalacion"]
TIPOS: dict[Tipo, str] = {
    "promover": marcar("Fijada"),
    "quitar": marcar("Quitada"),
    "deshacer": marcar("Cambio deshecho"),
    "a mano": marcar("Editado a mano"),
    "instalacion": marcar("Recuperadas tras instalar"),
}


class Diferencia(NamedTuple):
    clave: str
    antes: str | None
    despues: str | None


@dataclass(frozen=True, slots=True)
class Cambio:
    n: int
    fecha: datetime
    tipo: Tipo
    deshecho: bool
    claves: tuple[Diferencia, ...]


@dataclass(frozen=True, slots=True)
class Fijas:
    """The fixed hints in use. With a `problema`, they are the last good ones."""

    pistas: Mapping[str, str]
    contenido: bytes
    problema: str | None = None

    def proponer(self, cambios: Mapping[str, str | None]) -> "Propuesta":
        """The file with these texts set (None removes the key), to be seen before it is written."""
        if self.problema:
            raise ErrorJmax(self.problema)
        for clave, texto in cambios.items():
            _comprobar(clave, texto, self.pistas)
        tipo: Tipo = "promover" if any(cambios.values()) else "quitar"
        return Propuesta(tipo, self.contenido, literal.editar(self.contenido, cambios))


@dataclass(frozen=True, slots=True)
class Propuesta:
    tipo: Tipo
    antes: bytes
    despues: bytes

    def diff(self, contexto: int = 2) -> list[str]:
        antes, despues = (
            literal.como_texto(c).replace("\r\n", "\n").split("\n")
            for c in (self.antes, self.despues)
        )
        return list(
            difflib.unified_diff(
                antes, despues, "harness.py", "harness.py", n=contexto, lineterm=""
            )
        )


class _Visto(NamedTuple):
    instalacion: str | None
    de_serie: bytes
    contenido: bytes


def _comprobar(clave: str, texto: str | None, pistas: Mapping[str, str]) -> None:
    if texto is None:
        if clave not in pistas:
            raise ErrorJmax(_("No hay ninguna pista fija con la clave «{clave}».", clave=clave))
    elif not clave.strip() or len(clave) > 2 * MAX_NOMBRE:
        raise ErrorJmax(_("La clave tiene que ser una firma, el nombre de una herramienta o *."))
    elif not texto.strip():
        raise ErrorJmax(_("La pista no tiene texto."))
    elif len(texto) > MAX_PISTA:
        raise ErrorJmax(_("Una pista no puede pasar de {n} caracteres.", n=MAX_PISTA))


def _diferencias(antes: bytes, despues: bytes) -> list[Diferencia]:
    viejas, nuevas = literal.leer(antes), literal.leer(despues)
    todas = (Diferencia(c, viejas.get(c), nuevas.get(c)) for c in {**viejas, **nuevas})
    return [d for d in todas if d.antes != d.despues]


class Promotor:
    """The file is the one truth. The database only remembers what it held."""

    def __init__(
        self,
        base: Base,
        archivo: Archivo | None = None,
        reloj: Callable[[], datetime] = datetime.now,
    ) -> None:
        self._reloj = reloj
        self._base = base
        self.archivo = archivo or Archivo()
        self._ruta = guardable(str(self.archivo.ruta))
        self._ultimas: Fijas | None = None
        self._sincronizadas: Fijas | None = None

    def fijas(self) -> Fijas:
        """The hints in the file right now. It writes nothing."""
        try:
            contenido = self.archivo.leer()
            if self._ultimas is None or contenido != self._ultimas.contenido:
                self._ultimas = Fijas(literal.leer(contenido), contenido)
            return self._ultimas
        except ErrorJmax as error:
            with self._base.lectura() as con:
                visto = self._visto(con)
            instalacion = self.archivo.instalacion()
            bueno = visto.contenido if visto else instalacion.de_serie if instalacion else None
            return Fijas(literal.leer(bueno) if bueno else {}, b"", str(error))

    def sincronizar(self) -> Fijas:
        """Record a hand edit, merge after a new installation, and return the hints in use."""
        fijas = self.fijas()
        if fijas.problema or fijas is self._sincronizadas:
            return fijas
        instalacion = self.archivo.instalacion()
        identidad = instalacion.identidad if instalacion else None
        with self._base.lectura() as con:
            visto = self._visto(con)
        if not visto or (visto.instalacion, visto.contenido) != (identidad, fijas.contenido):
            with self._base.escritura(duradera=True) as con:
                self._alcanzar(con, instalacion)
        self._sincronizadas = self.fijas()
        return self._sincronizadas

    def aplicar(self, propuesta: Propuesta) -> None:
        """Write the proposal, unless the file has changed since it was made."""
        with self._base.escritura(duradera=True) as con:
            visto = self._alcanzar(con, self.archivo.instalacion())
            if visto.contenido == propuesta.antes:
                self._escribir(con, visto, propuesta.tipo, propuesta.despues)
                return
        raise archivo_cambiado()

    def deshacer(self, n: int | None = None) -> Propuesta:
        """Take back change `n`, or else the last one that was not a hand edit.

        If the file is as that change left it, it goes back byte for byte. Otherwise only the
        change's own keys go back, and later work stays.
        """
        if problema := self.sincronizar().problema:
            raise ErrorJmax(problema)
        with self._base.escritura(duradera=True) as con:
            visto = self._alcanzar(con, self.archivo.instalacion())
            cual = "tipo IN ('promover', 'quitar')" if n is None else f"n = {int(n)}"
            fila = con.execute(
                "SELECT n, antes, despues FROM harness_cambios"
                f" WHERE ruta = ? AND NOT deshecho AND {cual} ORDER BY n DESC LIMIT 1",
                (self._ruta,),
            ).fetchone()
            if fila is None:
                raise ErrorJmax(_("No hay ningún cambio que deshacer."))
            numero, antes, despues = fila
            if visto.contenido != despues:
                antes = _revertir(visto.contenido, _diferencias(antes, despues))
            con.execute("UPDATE harness_cambios SET deshecho = 1 WHERE n = ?", (numero,))
            self._escribir(con, visto, "deshacer", antes)
        return Propuesta("deshacer", visto.contenido, antes)

    def historial(self) -> list[Cambio]:
        """Newest first."""
        with self._base.lectura() as con:
            filas = con.execute(
                "SELECT n, fecha, tipo, deshecho, claves FROM harness_cambios"
                " WHERE ruta = ? ORDER BY n DESC",
                (self._ruta,),
            ).fetchall()
        return [
            Cambio(
                n,
                datetime.fromisoformat(fecha),
                tipo,
                bool(deshecho),
                tuple(Diferencia(*d) for d in json.loads(claves)),
            )
            for n, fecha, tipo, deshecho, claves in filas
        ]

    def faltan(self) -> dict[str, str]:
        """The user's hints that the file no longer holds, as after a `git checkout`."""
        fijas = self.fijas()
        with self._base.lectura() as con:
            propias = _propias(con)
        return {
            clave: texto
            for clave, texto in propias.items()
            if texto is not None and not fijas.problema and fijas.pistas.get(clave) != texto
        }

    def olvidar_las_que_faltan(self) -> None:
        with self._base.escritura(duradera=True) as con:
            con.executemany(
                "DELETE FROM pistas_propias WHERE clave = ?",
                [(json.dumps(clave),) for clave in self.faltan()],
            )

    def _visto(self, con: Conexion) -> _Visto | None:
        fila = con.execute(
            "SELECT instalacion, de_serie, contenido FROM harness_visto WHERE ruta = ?",
            (self._ruta,),
        ).fetchone()
        return _Visto(*fila) if fila else None

    def _alcanzar(self, con: Conexion, instalacion: Instalacion | None) -> _Visto:
        """Bring the record level with the file. The write lock keeps other processes out."""
        contenido = self.archivo.leer()
        literal.leer(contenido)
        identidad = instalacion.identidad if instalacion else None
        visto = self._visto(con)
        nueva = visto is None or visto.instalacion != identidad
        if nueva and instalacion:
            _heredar(con, visto)
        if visto is None or nueva:
            de_serie = (instalacion and instalacion.de_serie) or contenido
            visto = _Visto(identidad, de_serie, de_serie)
            con.execute(
                "INSERT OR REPLACE INTO harness_visto VALUES (?, ?, ?, ?)", (self._ruta, *visto)
            )
        if contenido != visto.contenido:
            visto = self._anotar(con, visto, "a mano", contenido)
        if nueva and instalacion:
            visto = self._escribir(
                con, visto, "instalacion", literal.editar(contenido, _propias(con))
            )
        return visto

    def _escribir(self, con: Conexion, visto: _Visto, tipo: Tipo, nuevo: bytes) -> _Visto:
        if nuevo == visto.contenido:
            return visto
        anotado = self._anotar(con, visto, tipo, nuevo)
        # Last, so that a failure here rolls the record back. A crash after it looks like a hand
        # edit, and is recorded as one.
        self.archivo.reemplazar(visto.contenido, nuevo)
        return anotado

    def _anotar(self, con: Conexion, visto: _Visto, tipo: Tipo, nuevo: bytes) -> _Visto:
        diferencias = _diferencias(visto.contenido, nuevo)
        ahora = self._reloj().astimezone(UTC).isoformat()
        con.execute(
            "INSERT INTO harness_cambios (ruta, fecha, tipo, claves, antes, despues)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (self._ruta, ahora, tipo, json.dumps(diferencias), visto.contenido, nuevo),
        )
        con.execute("UPDATE harness_visto SET contenido = ? WHERE ruta = ?", (nuevo, self._ruta))
        # In a checkout an outside change may be git's, and says nothing of what the user wants.
        if tipo != "a mano" or visto.instalacion is not None:
            _recordar(con, visto.de_serie, diferencias)
        return visto._replace(contenido=nuevo)


def _recordar(con: Conexion, de_serie: bytes, diferencias: list[Diferencia]) -> None:
    """Keep the user's changes apart from the shipped hints, for the next installation."""
    originales = literal.leer(de_serie)
    for clave, _antes, texto in diferencias:
        con.execute("DELETE FROM pistas_propias WHERE clave = ?", (json.dumps(clave),))
        if texto != originales.get(clave):
            con.execute(
                "INSERT INTO pistas_propias VALUES (?, ?)", (json.dumps(clave), json.dumps(texto))
            )


def _heredar(con: Conexion, visto: _Visto | None) -> None:
    """Take in the hand edits that only the installer's saved copies hold."""
    ya_vistas = {nombre for (nombre,) in con.execute("SELECT carpeta FROM harness_anteriores")}
    for nombre, de_serie, contenido in anteriores(ya_vistas):
        # The first is the file that was last seen; any other was never seen at all.
        partida = visto.contenido if visto and visto.de_serie == de_serie else de_serie
        if contenido:
            _recordar(con, de_serie, _diferencias(partida, contenido))
        con.execute("INSERT INTO harness_anteriores VALUES (?)", (nombre,))
        visto = None


def _propias(con: Conexion) -> dict[str, str | None]:
    filas = con.execute("SELECT clave, texto FROM pistas_propias ORDER BY rowid")
    return {json.loads(clave): json.loads(texto) for clave, texto in filas}


def _revertir(contenido: bytes, diferencias: list[Diferencia]) -> bytes:
    pistas = literal.leer(contenido)
    for clave, antes, despues in diferencias:
        if pistas.get(clave) not in (antes, despues):
            raise ErrorJmax(
                _(
                    "La pista «{clave}» se ha vuelto a cambiar después, así que no se ha deshecho "
                    "nada. Deshaz antes ese otro cambio.",
                    clave=clave,
                )
            )
    return literal.editar(contenido, {d.clave: d.antes for d in diferencias})
