import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from threading import Event, Thread

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmax.almacen import conexion, copias, fallos, recuperacion
from jmax.almacen.apertura import abrir
from jmax.almacen.clave import claves_guardadas
from jmax.almacen.conexion import Detenido
from jmax.almacen.restauracion import OtraClave, restaurar
from jmax.core import traza
from jmax.core.recuento import descuadres
from jmax.core.registro import Registro
from jmax.errores import ErrorJmax
from tests.apoyo import CLAVE, cargar, desde_fuera, estropear, lista, resuelto, turno

MEDIODIA = datetime(2026, 6, 30, 12).astimezone()
OTRA = "7c" * 32


def ids(ruta=None, clave=None):
    with abrir(ruta, clave=clave) as base:
        return sorted(t.id for t in lista(base))


@pytest.fixture
def copia(ruta):
    """A backup with turn 1, of a database that then got turn 2."""
    with abrir() as base:
        cargar(base, resuelto(1, estrellas=5, pregunta="secretodelchat"))
        hecha = copias.copiar(ruta, CLAVE, "manual")
        cargar(base, turno(2))
    return hecha


def test_a_backup_is_one_encrypted_file_that_holds_what_was_still_in_the_journal(copia):
    assert [r.name for r in copia.parent.iterdir() if r.suffix != ".lock"] == [copia.name]
    assert b"secretodelchat" not in copia.read_bytes()
    assert desde_fuera(copia, "SELECT id, estrellas FROM traza_turnos") == [("1", 5)]


def test_a_backup_made_while_turns_are_recorded_adds_up(base, registro, ruta, monkeypatch):
    cargar(base, *(resuelto(n, pregunta="x" * 3000) for n in range(200)))
    monkeypatch.setattr(copias, "_PAGINAS_POR_VEZ", 1)
    fin = Event()

    def grabar():
        while not fin.is_set():
            with registro.turno("m") as uno:
                uno.paso("bash", "ls")

    hilo = Thread(target=grabar)
    hilo.start()
    try:
        hecha = copias.copiar(ruta, CLAVE, "manual")
    finally:
        fin.set()
        hilo.join()
    with abrir(hecha, solo_lectura=True) as copiada:
        assert len(lista(copiada, cuantos=10**6)) >= 200
        assert descuadres(copiada) == []


def test_a_host_program_gets_one_backup_a_day_and_none_of_an_empty_database(ruta):
    with Registro():
        pass
    assert copias.listar(ruta) == []
    with abrir() as base:
        cargar(base, turno(1))
    for _vez in range(2):
        with Registro() as registro:
            pass
    assert ([c.motivo for c in copias.listar(ruta)], registro.fallo_de_copia) == (["diaria"], None)


def test_old_daily_backups_are_thinned_and_no_other(copia, ruta):
    suya = shutil.copy(copia, copia.with_name("jmax-la-buena.db"))
    for dias in (*range(130, 30, -10), *range(24, -1, -1)):
        copias.copiar_si_toca(ruta, CLAVE, ahora=MEDIODIA - timedelta(days=dias))
    diarias = [f"{c.fecha:%m-%d}" for c in copias.listar(ruta) if c.motivo == "diaria"]
    assert diarias == ["06-30", "06-29", "06-28", "06-21", "05-21", "04-21"]
    assert copia.exists() and suya.exists()


def test_a_clock_that_goes_back_still_gets_a_backup_and_keeps_the_later_ones(copia, ruta):
    for dias in (0, 31, 62):
        copias.copiar_si_toca(ruta, CLAVE, ahora=MEDIODIA + timedelta(days=dias))
    assert copias.copiar_si_toca(ruta, CLAVE, ahora=datetime(2001, 1, 1, tzinfo=UTC)).exists()
    assert len(copias.listar(ruta)) == 5


def test_a_damaged_database_is_not_backed_up_and_thins_nothing(copia, ruta):
    estropear(ruta, "traza_pasos")
    with Registro() as registro:
        pass
    assert "dañada" in registro.fallo_de_copia
    assert [r.name for r in copia.parent.iterdir() if r.suffix != ".lock"] == [copia.name]


def test_a_stopped_backup_or_one_with_no_room_leaves_no_file(copia, ruta, monkeypatch):
    parar = Event()
    parar.set()
    with pytest.raises(Detenido):
        copias.copiar(ruta, CLAVE, "manual", parar)
    monkeypatch.setattr(copias, "_RESERVA", 10**18)
    with pytest.raises(ErrorJmax, match="No hay sitio"):
        copias.copiar(ruta, CLAVE, "manual")
    assert [r.name for r in copia.parent.iterdir() if r.suffix != ".lock"] == [copia.name]


def test_a_restore_can_itself_be_taken_back(copia, ruta):
    hecha = restaurar(ruta)
    assert (hecha.de, ids()) == (copia, ["1"])
    assert desde_fuera(ruta, "PRAGMA journal_mode") == [("wal",)]
    restaurar(ruta, hecha.anterior)
    assert ids() == ["1", "2"]


@pytest.mark.parametrize("dano", ["byte", "cortada", "cabecera", "vacia", "ausente"])
def test_a_broken_database_is_restored_and_kept_as_it_was(copia, ruta, dano):
    match dano:
        case "byte":
            estropear(ruta, "traza_turnos")
        case "cortada":
            ruta.write_bytes(ruta.read_bytes()[:10_000])
        case "cabecera":
            ruta.write_bytes(bytes(100) + ruta.read_bytes()[100:])
        case "vacia":
            ruta.write_bytes(b"")
    rota = ruta.read_bytes()
    if dano == "ausente":
        ruta.unlink()
    anterior = restaurar(ruta).anterior
    assert ids() == ["1"]
    assert anterior is None if dano == "ausente" else anterior.read_bytes() == rota


def test_a_damaged_backup_is_refused_or_passed_over(copia, ruta):
    mala = copias.copiar(ruta, CLAVE, "manual")
    estropear(mala, "traza_pasos")
    with pytest.raises(fallos.BaseDanada, match=mala.name):
        restaurar(ruta, mala)
    assert ids() == ["1", "2"]
    assert restaurar(ruta).de == copia


def test_nothing_is_restored_under_someone_who_has_the_database_open(copia, ruta, monkeypatch):
    monkeypatch.setattr(conexion, "ESPERA", 0.05)
    with abrir() as base:
        lista(base)
        with pytest.raises(fallos.BaseBloqueada):
            restaurar(ruta, copia)
    assert ids() == ["1", "2"]


def test_another_programs_database_is_neither_restored_nor_replaced(copia, ruta, casa):
    ajena = casa / "ajena.db"
    desde_fuera(ajena, "CREATE TABLE suya (x)")
    antes = ajena.read_bytes()
    for base, de in ((ruta, ajena), (ajena, copia)):
        with pytest.raises(fallos.BaseAjena):
            restaurar(base, de)
    assert (ids(), ajena.read_bytes()) == (["1", "2"], antes)


def test_on_a_new_machine_the_recovery_key_opens_a_backup_and_stays_valid(copia, casa, monkeypatch):
    monkeypatch.delenv("JMAX_DB_KEY")
    nueva = casa / "otro equipo" / "jmax.db"
    for clave in (None, OTRA):
        with pytest.raises(OtraClave):
            restaurar(nueva, copia, clave)
    assert claves_guardadas() == []
    assert not restaurar(nueva, copia, CLAVE).recifrada
    assert (ids(nueva), claves_guardadas()) == (["1"], [CLAVE])


@pytest.mark.parametrize("la_base_misma", [True, False])
def test_a_machine_with_its_own_key_keeps_it(copia, ruta, monkeypatch, la_base_misma):
    with abrir() as base:
        recuperacion.dar_por_sugerida(base)
    monkeypatch.setenv("JMAX_DB_KEY", OTRA)
    hecha = restaurar(ruta, ruta if la_base_misma else copia, CLAVE)
    assert hecha.recifrada
    assert ids() == ["1", "2"][: 1 + la_base_misma]
    assert ids(hecha.anterior, CLAVE) == ["1", "2"]
    with abrir() as base:
        assert recuperacion.por_sugerir(base)


@pytest.mark.parametrize("codificacion", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_saved_key_is_read_back_however_it_was_saved_again(base, casa, codificacion):
    archivo = casa / "clave.txt"
    recuperacion.guardar(base, archivo)
    with pytest.raises(ErrorJmax, match="ya existe"):
        recuperacion.guardar(base, archivo)
    archivo.write_text(archivo.read_text("utf-8"), codificacion, newline="\r\n")
    assert recuperacion.de_archivo(archivo) == CLAVE


@given(st.binary(min_size=32, max_size=32), st.sampled_from(["-", " ", "\n", " – ", ""]), st.text())
def test_a_key_is_read_as_people_type_it_and_nothing_else_is_one(clave, separador, ruido):
    escrita = separador.join(clave.hex(" ", 4).upper().replace("0", "O").split())
    assert recuperacion.de_texto(f" {escrita}\n") == clave.hex()
    for mala in (escrita[:-1], escrita + "A", ruido[:60]):
        with pytest.raises(ErrorJmax, match="8 grupos"):
            recuperacion.de_texto(mala)


def test_no_flipped_byte_is_ever_read_or_backed_up_as_data(ruta):
    with abrir() as base:
        cargar(base, resuelto(1, pregunta="x y " * 1500))
        with base.escritura() as con:  # so that the file's last page is the end of a text
            con.execute("UPDATE traza_textos SET respuesta = ?", ("z" * 30_000,))
            entero = traza.leer(con, 1)
    sano = ruta.read_bytes()
    for sitio in range(2000, len(sano), fallos.PAGINA):
        ruta.write_bytes(sano[:sitio] + bytes([sano[sitio] ^ 1]) + sano[sitio + 1 :])
        with suppress(fallos.BaseDanada):
            with abrir(solo_lectura=True) as base, base.lectura() as con:
                leido = traza.leer(con, 1)
            assert leido == entero
        with pytest.raises(fallos.BaseDanada):
            copias.copiar(ruta, CLAVE, "manual")
